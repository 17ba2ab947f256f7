// The kernels that this folder's CMakeLists.txt bakes, against the references.
#include <sylvite/custom/broad.h>
#include <sylvite/custom/fractions.h>
#include <sylvite/custom/gaussian5.h>
#include <sylvite/custom/halve.h>
#include <sylvite/custom/long_row.h>
#include <sylvite/custom/signed_blur.h>
#include <sylvite/custom/sobel_x.h>
#include <sylvite/custom/stem.h>
#include <sylvite/custom/uneven.h>
#include <sylvite/custom/words.h>

#include "reference/convolve.h"
#include "reference/pool.h"
#include "support/backend_test.h"
#include "support/device_test.h"
#include "support/refusal.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

Pixels taps_of(Type type, int64_t width, const std::vector<double>& values) {
  return Pixels::from(type, {width, static_cast<int64_t>(values.size()) / width},
                      [&](int64_t i) { return values[i]; });
}

class CustomKernels : public BackendTest {
 protected:
  void check(decltype(custom::sobel_x)& kernel, Type type, Type result, Shape shape,
             const Pixels& taps, const ConvolveOptions& options) {
    const Pixels src = Pixels::random(type, shape, random_);
    for (const Placement placement : kPlacements) {
      const PlacedImage from(src, device(), placement),
          to(Pixels(result, shape), device(), placement);
      require(kernel(from.view(), to.view(), backend().context()));
      EXPECT_TRUE(matches(to.read_back(), reference::convolve(src, taps, result, options)))
          << shape;
    }
  }

  // Returns the name of the kernel that ran.
  std::string check(decltype(custom::halve)& kernel, Type type, const TensorShape& shape,
                    TensorOrder order, const PoolOptions& options) {
    const Pixels values = Pixels::random(type, storage_shape(shape), random_);
    const auto expected = reference::pool(values, shape, options);
    if (!expected) return "none";
    const PlacedTensor src(values, shape, order, device(), Placement::dense);
    const PlacedTensor dst(Pixels(type, storage_shape(expected->shape)), expected->shape, order,
                           device(), Placement::dense);
    std::string ran;
    Context context = backend().context();
    context.observer = {
        [](void* text, const KernelInfo& info) { *static_cast<std::string*>(text) = info.name; },
        &ran};
    require(kernel(src.view(), dst.view(), context));
    EXPECT_TRUE(matches(dst.read_back(), expected->values)) << shape;
    return ran;
  }

 private:
  std::mt19937 random_;
};

TEST_P(CustomKernels, ConvolutionsMatchTheReference) {
  const std::array five = {1, 4, 6, 4, 1};
  const Pixels gaussian =
      Pixels::from(Type::s16, {5, 5}, [&](int64_t i) { return five[i % 5] * five[i / 5]; });
  for (const Shape shape : {Shape{1, 1}, {63, 2}, {300, 41}, {1, 70}}) {
    const Shape colour{shape.width, shape.height, 3};
    check(custom::gaussian5, Type::u8, Type::u8, shape, gaussian, {256, Rounding::nearest_even});
    check(custom::sobel_x, Type::u8, Type::s16, shape,
          taps_of(Type::s16, 3, {-1, 0, 1, -2, 0, 2, -1, 0, 1}), {});
    check(custom::long_row, Type::u16, Type::u16, colour,
          taps_of(Type::s16, 11, {1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 4}), {7});
    check(custom::words, Type::u16, Type::u16, colour,
          taps_of(Type::s16, 3, {1, -2, 3, 4, 5, -6, 7, 8, -9}), {9});
    check(custom::signed_blur, Type::s16, Type::s16, colour,
          taps_of(Type::s16, 3, {1, 2, 1, 2, 4, 2, 1, 2, 1}), {16, Rounding::nearest_even});
    check(custom::broad, Type::u16, Type::u16, colour,
          Pixels::from(Type::s16, {13, 12}, [](int64_t i) { return 7 - std::abs(i % 13 - 6); }),
          {588});
    check(custom::fractions, Type::f32, Type::f32, colour,
          taps_of(Type::f32, 2, {0.25, -1.5, 0.2, 3}),
          {1, Rounding::toward_zero, Border::replicate});
  }
  check(custom::uneven, Type::u8, Type::u8, {211, 19, 3},
        taps_of(Type::s16, 4, {90, -7, 3, 120, 11, 100, -30, 115}),
        {402, Rounding::nearest_even, Border::constant, {9, 200, 31}});
}

TEST_P(CustomKernels, PoolingMatchesTheReferenceWhicheverKernelRuns) {
  const PoolOptions halving = pytorch_pool(PoolKind::average, {2, 2, 0, 1, true});
  const PoolOptions stem = pytorch_pool(PoolKind::max, {3, 2, 1});
  EXPECT_EQ(
      check(custom::halve, Type::s16, {1, 2, 5, 19, 71}, TensorOrder::channels_first, halving),
      "custom_halve");
  EXPECT_EQ(check(custom::stem, Type::f32, {2, 20, 9, 13}, TensorOrder::channels_last, stem),
            "custom_stem");
  EXPECT_NE(check(custom::halve, Type::s16, {1, 2, 2, 2, 2}, TensorOrder::channels_first, halving),
            "custom_halve");
  EXPECT_NE(check(custom::stem, Type::f32, {2, 20, 9, 13}, TensorOrder::channels_first, stem),
            "custom_stem");
}

TEST(CustomKernel, RefusesWhatItWasNotBuiltFor) {
  Pixels narrow(Type::u8, {210, 19, 3}), other = narrow;
  EXPECT_TRUE(refused(custom::uneven(narrow.view(), other.view()), StatusCode::invalid_argument,
                      "width of src is 210; the kernel was built for 211"));
  EXPECT_TRUE(refused(custom::sobel_x(narrow.view(), other.view()), StatusCode::invalid_argument,
                      "dst is u8; the kernel was built for s16"));
}

SYLVITE_ON_EACH_BACKEND(CustomKernels);

}  // namespace
}  // namespace sylvite::test
