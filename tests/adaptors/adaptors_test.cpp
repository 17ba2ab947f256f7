#include <gtest/gtest.h>
#include <sylvite/adaptors/dlpack.h>
#include <sylvite/adaptors/halide.h>
#include <sylvite/sylvite.h>

#include <numeric>

#include "support/refusal.h"

namespace sylvite::test {
namespace {

class Dlpack : public testing::Test {
 protected:
  // Over the floats 0, 1, 2 and so on.
  DLTensor described(std::vector<int64_t> shape, std::vector<int64_t> strides = {},
                     uint64_t offset = 0) {
    std::iota(values_.begin(), values_.end(), 0.0F);
    shape_ = std::move(shape);
    strides_ = std::move(strides);
    return {values_.data(),
            {kDLCPU, 0},
            static_cast<int>(shape_.size()),
            {kDLFloat, 32, 1},
            shape_.data(),
            strides_.empty() ? nullptr : strides_.data(),
            offset};
  }

 private:
  std::array<float, 256> values_ = {};
  std::vector<int64_t> shape_, strides_;
};

TEST_F(Dlpack, ImagesKeepTheirOffsetPitchAndChannels) {
  EXPECT_EQ(sum(view_of(described({2, 3})).value()).value()[0], 15);
  EXPECT_EQ(sum(view_of(described({2, 2, 3}, {10, 3, 1}, 4)).value()).value()[2], 3 + 6 + 13 + 16);
  DLTensor on_gpu = described({2, 3});
  on_gpu.device = {kDLCUDA, 1};
  EXPECT_TRUE(view_of(on_gpu).value().device() == Device::cuda(1));
}

TEST_F(Dlpack, TensorsKeepTheirOrderAndPitch) {
  const MutableTensorView last =
      view_of(described({2, 3, 4, 5}, {72, 24, 5, 1}), TensorOrder::channels_last).value();
  EXPECT_TRUE(last.shape() == TensorShape(2, 5, 3, 4));
  EXPECT_EQ(last.storage().row_bytes(), 96);
  EXPECT_TRUE(view_of(described({1, 2, 3, 2, 5, 4}), TensorOrder::nc4hw4).value().shape() ==
              TensorShape(1, 8, 3, 2, 5));
}

TEST_F(Dlpack, WhatNoViewCanExpressIsRefused) {
  EXPECT_TRUE(
      refused(view_of(described({2, 3}, {1, 2})).status(), StatusCode::unsupported, "interleaved"));
  EXPECT_TRUE(
      refused(view_of(described({2, 3}, {0, 1})).status(), StatusCode::unsupported, "not overlap"));
  EXPECT_TRUE(
      refused(view_of(described({6})).status(), StatusCode::invalid_argument, "(height, width)"));
  EXPECT_TRUE(refused(
      view_of(described({1, 2, 3, 4}, {99, 20, 4, 1}), TensorOrder::channels_first).status(),
      StatusCode::unsupported, "one pitch apart"));
  DLTensor wide = described({2, 3});
  wide.dtype = {kDLInt, 64, 1};
  EXPECT_TRUE(refused(view_of(wide).status(), StatusCode::unsupported, "element type"));
}

TEST(HalideBuffers, CropsAreViewsAndPlanesAreRefused) {
  auto buffer = Halide::Runtime::Buffer<uint16_t>::make_interleaved(8, 6, 3);
  buffer.for_each_element([&](int x, int y, int c) { buffer(x, y, c) = x + 10 * y + 100 * c; });
  const Halide::Runtime::Buffer<const uint16_t> crop = buffer.cropped({{2, 3}, {1, 2}});
  const auto [least, greatest] = min_max(view_of(crop).value()).value();
  EXPECT_EQ(least, 12);
  EXPECT_EQ(greatest, 224);
  EXPECT_EQ(view_of(buffer).value().data(), buffer.data());
  EXPECT_TRUE(refused(view_of(Halide::Runtime::Buffer<float>(4, 4, 3)).status(),
                      StatusCode::unsupported, "interleaved"));
}

}  // namespace
}  // namespace sylvite::test
