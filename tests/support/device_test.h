#pragma once

#include <gtest/gtest.h>

#include <iomanip>
#include <random>

#include "reference/expected.h"
#include "support/backend.h"
#include "support/pixels.h"

namespace sylvite::test {

// A test of one element type on every back end of one device, which share the slow reference.
class DeviceTest : public testing::TestWithParam<std::tuple<bool, Type>> {
 public:
  static std::string name_of(const testing::TestParamInfo<ParamType>& test) {
    return std::string(std::get<0>(test.param) ? "cuda_" : "cpu_") + name(std::get<1>(test.param));
  }

 protected:
  void SetUp() override {
    for (const Backend& backend : all_backends()) {
      if (backend.available() && backend.device == device()) backends_.push_back(backend);
    }
    if (backends_.empty()) {
      GTEST_SKIP() << (device().is_cuda() ? cuda_backend().why_unavailable : "no CPU kernels");
    }
  }

  static Device device() { return std::get<0>(GetParam()) ? Device::cuda() : Device::cpu(); }
  static Type type() { return std::get<1>(GetParam()); }
  const std::vector<Backend>& backends() const { return backends_; }
  // From `least` to `most`, both included.
  int random_int(int least, int most) {
    return least + static_cast<int>(random_() % (static_cast<uint64_t>(most - least) + 1));
  }

  std::mt19937 random_{1};

 private:
  std::vector<Backend> backends_;
};

inline testing::AssertionResult matches(const Pixels& got,
                                        const std::vector<reference::Expected>& expected) {
  if (got.size() != static_cast<int64_t>(expected.size())) {
    return testing::AssertionFailure() << got.size() << " elements, not " << expected.size();
  }
  const int64_t row = got.shape().width * got.shape().channels;
  for (int64_t i = 0; i < got.size(); ++i) {
    if (expected[i].accepts(got[i])) continue;
    return testing::AssertionFailure()
           << std::setprecision(10) << "element " << i % row << " of row " << i / row << " is "
           << got[i] << ", not " << expected[i].value;
  }
  return testing::AssertionSuccess();
}

inline std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
  return stream << shape.width << "x" << shape.height << "x" << shape.channels;
}

}  // namespace sylvite::test

#define SYLVITE_ON_EACH_DEVICE(suite, types)                                                  \
  INSTANTIATE_TEST_SUITE_P(On, suite,                                                         \
                           ::testing::Combine(::testing::Bool(), ::testing::ValuesIn(types)), \
                           sylvite::test::DeviceTest::name_of)
