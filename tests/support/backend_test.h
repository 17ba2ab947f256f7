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

}  // namespace sylvite::test

#define SYLVITE_ON_EACH_BACKEND(suite)                                                    \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::ValuesIn(sylvite::test::all_backends()), \
                           ::testing::PrintToStringParamName())
