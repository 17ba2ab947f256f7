// Bad arguments get a status that names them, and leave the output as it was.
#include <gtest/gtest.h>

#include <array>

#include "support/backend.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

class Refusals : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(result_, 42); }

  Status sum_of(const ImageView& src, const StatisticsOptions& options = {},
                const Context& context = {}) {
    return sum_into(src, out(), options, context);
  }
  MutableImageView out() { return image(&result_, {1, 1}); }
  ImageView floats(const ImageLayout& layout) const { return image(floats_.data(), layout); }
  ImageView bytes(const ImageLayout& layout) const { return image(bytes_.data(), layout); }

  std::array<float, 64> floats_ = {};
  std::array<uint8_t, 64> bytes_ = {};

 private:
  double result_ = 42;
};

TEST_F(Refusals, BadPointers) {
  EXPECT_TRUE(invalid(sum_of(image(static_cast<float*>(nullptr), {2, 2})), "sum: src has a null"));
  const auto* odd = reinterpret_cast<const char*>(floats_.data()) + 1;
  EXPECT_TRUE(invalid(sum_of(image(odd, Type::f32, {2, 2})), "not aligned for f32"));
}

TEST_F(Refusals, BadPitches) {
  EXPECT_TRUE(
      invalid(sum_of(floats({4, 2, 1, 12})), "pitch of 12 bytes, shorter than its rows of 16"));
  EXPECT_TRUE(unsupported(sum_of(floats({4, 2, 1, 18})), "not a whole number of f32"));
  EXPECT_TRUE(unsupported(sum_of(floats({4, 2, 1, -16})), "negative pitch"));
}

TEST_F(Refusals, SizesPastTheLimits) {
  EXPECT_TRUE(invalid(sum_of(bytes({-1, 2})), "src is -1x2"));
  EXPECT_TRUE(invalid(sum_of(bytes({1, int64_t{1} << 31})), "each extent must be"));
  EXPECT_TRUE(invalid(sum_of(bytes({INT64_MAX, INT64_MAX, 4})), "each extent must be"));
  EXPECT_TRUE(invalid(sum_of(bytes({65536, 65536})), "2^32-1 elements"));
  EXPECT_TRUE(invalid(sum_of(bytes({INT32_MAX, INT32_MAX, 4})), "2^32-1 elements"));
  EXPECT_TRUE(invalid(sum_of(floats({1 << 29, 1})), "the limit is 2^31-1"));
}

TEST_F(Refusals, TypesAndChannels) {
  EXPECT_TRUE(unsupported(sum_of(image(floats_.data(), Type::f16, {2, 2})), "src is f16"));
  EXPECT_TRUE(unsupported(sum_of(bytes({2, 2, 5})), "5 channels"));
  EXPECT_TRUE(unsupported(sum_of(bytes({2, 2, 0})), "0 channels"));
  EXPECT_TRUE(unsupported(min_max_loc(bytes({2, 2, 3})).status(), "min_max_loc: src has 3"));
  EXPECT_TRUE(unsupported(count_non_zero(bytes({2, 2, 2})).status(), "it must have 1"));
}

TEST_F(Refusals, MismatchedMasks) {
  const ImageView src = floats({4, 2});
  EXPECT_TRUE(invalid(sum_of(src, {bytes({2, 4})}), "mask is 2x4, but src is 4x2"));
  EXPECT_TRUE(invalid(sum_of(src, {ImageView()}), "mask is 0x0"));
  EXPECT_TRUE(invalid(sum_of(src, {src}), "mask is f32"));
  EXPECT_TRUE(invalid(sum_of(src, {bytes({4, 2, 3})}), "with 3 channels"));
  EXPECT_TRUE(invalid(sum_of(src, {bytes({4, 2, 1, 0, Device::cuda(1)})}),
                      "mask is on CUDA device 1, but src is on the CPU"));
}

TEST_F(Refusals, MismatchedSecondImages) {
  const ImageView src = floats({4, 2});
  EXPECT_TRUE(invalid(norm_diff_into(src, floats({4, 3}), out()), "other is 4x3"));
  EXPECT_TRUE(invalid(norm_diff_into(src, bytes({4, 2}), out()), "other is u8, but src is f32"));
  EXPECT_TRUE(invalid(norm_diff_into(src, floats({4, 2, 2}), out()), "other has 2 channels"));
  EXPECT_TRUE(invalid(norm_diff_into(src, floats({4, 2, 1, 0, Device::cuda()}), out()),
                      "other is on CUDA"));
}

TEST_F(Refusals, BadOutputs) {
  std::array<double, 8> values = {};
  EXPECT_TRUE(invalid(sum_of(bytes({2, 2, 3})), "out has 1 f64 elements; it must have 3"));
  EXPECT_TRUE(invalid(sum_into(bytes({2, 2}), image(floats_.data(), {1, 1})), "1 f32 elements"));
  EXPECT_TRUE(
      unsupported(min_max_into(bytes({2, 2}), image(values.data(), {1, 2, 1, 16})), "dense"));
  EXPECT_TRUE(invalid(sum_into(image(values.data(), {8, 1}), image(&values[7], {1, 1})),
                      "out overlaps src"));
  EXPECT_EQ(values, (std::array<double, 8>{}));
}

TEST_F(Refusals, BadOptions) {
  EXPECT_TRUE(invalid(sum_of(bytes({2, 2}), {}, {-1}), "context.threads"));
  EXPECT_TRUE(invalid(norm_into(bytes({2, 2}), out(), {static_cast<Norm>(3)}), "options.norm"));
  EXPECT_TRUE(invalid(sum_of(bytes({4, 4}).region({2, 0, 3, 1})), "does not lie within"));
}

TEST_F(Refusals, CudaWithoutADriverIsAnError) {
  if (cuda_backend().available()) GTEST_SKIP() << "this machine has CUDA";
  const Status status = sum(bytes({2, 2, 1, 0, Device::cuda()})).status();
  EXPECT_TRUE(SYLVITE_CUDA ? refused(status, StatusCode::device_failure, "sum: ")
                           : refused(status, StatusCode::not_built, "SYLVITE_CUDA"));
}

TEST_F(Refusals, CpuKernelsThatWereLeftOutNameTheOption) {
  if (SYLVITE_CPU) GTEST_SKIP() << "this build has the CPU kernels";
  EXPECT_TRUE(refused(sum_of(bytes({2, 2})), StatusCode::not_built, "SYLVITE_CPU"));
}

TEST(ResultDeathTest, ValueOfAnErrorAbortsWithTheMessage) {
  const Result<int> failed = Status(StatusCode::unsupported, "the reason");
  EXPECT_DEATH(static_cast<void>(failed.value()), "the reason");
}

}  // namespace
}  // namespace sylvite::test
