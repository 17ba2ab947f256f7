#pragma once

#include <gtest/gtest.h>

#include "support/backend.h"

namespace sylvite::test {

// A test that runs on each back end, and shows as skipped on one that this machine lacks.
class BackendTest : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (!backend().available()) GTEST_SKIP() << backend().why_unavailable;
  }

  static const Backend& backend() { return GetParam(); }
  static Device device() { return backend().device; }
};

// All but the levels that add only dot products, and so run other ops by the level below's kernels.
inline std::vector<Backend> vector_backends() {
  std::vector<Backend> backends;
  for (const Backend& backend : all_backends()) {
    if (backend.isa != Isa::avx512_vnni && backend.isa != Isa::neon_dot)
      backends.push_back(backend);
  }
  return backends;
}

}  // namespace sylvite::test

#define SYLVITE_ON_THESE(suite, backends)                                             \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::ValuesIn(sylvite::test::backends()), \
                           ::testing::PrintToStringParamName())
#define SYLVITE_ON_EACH_BACKEND(suite) SYLVITE_ON_THESE(suite, all_backends)
// For ops that have no kernel for dot products. If one gains such a kernel, the suite fails until a
// test runs it.
#define SYLVITE_ON_EACH_VECTOR_BACKEND(suite) SYLVITE_ON_THESE(suite, vector_backends)
