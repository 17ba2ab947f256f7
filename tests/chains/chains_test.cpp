// Each kernel of chains.cpp, against the library's calls made one after another.
#include <regex>

#include "arguments/chain_to_image.h"
#include "arguments/chain_to_values.h"
#include "chain_kernels.h"
#include "chains/taps.h"
#include "core/launch.h"
#include "cuda/session.h"
#include "ops/fold.h"
#include "support/backend_test.h"
#include "support/device_test.h"
#include "support/placed_image.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

using detail::buffer_of;

Pixels taps_of(const ChainTaps& taps, Type source) {
  const std::string text = taps.rows;
  const std::regex number("-?[0-9]+");
  std::vector<double> values;
  for (std::sregex_iterator tap(text.begin(), text.end(), number), end; tap != end; ++tap)
    values.push_back(std::stod(tap->str()));
  const int64_t height = std::count(text.begin(), text.end(), '/') + 1;
  return Pixels::from(source == Type::f32 ? source : Type::s16,
                      {static_cast<int64_t>(values.size()) / height, height},
                      [&](int64_t i) { return values[i]; });
}

class Chains : public BackendTest {
 protected:
  // Sizes on both sides of a tile's edges, and smaller than the taps.
  static inline const std::vector<Shape> kSizes = {{1, 1},    {2, 3},  {17, 5},  {49, 17},
                                                   {129, 33}, {3, 70}, {513, 2}, {700, 67}};

  void draw(Type type, Shape size, int channels) {
    size_ = {size.width, size.height, channels};
    frame_ = Pixels::random(type, size_, random_);
    // A slight turn and zoom, which leaves the frame at its corners.
    const auto map = [&](double by_x, double by_y) {
      return Pixels::from(Type::f32, {size.width, size.height}, [&](int64_t i) {
        const std::ldiv_t at = std::ldiv(i, size.width);
        return by_x * static_cast<double>(at.rem) + by_y * static_cast<double>(at.quot) - 0.7;
      });
    };
    map_x_ = map(1.013, 0.021);
    map_y_ = map(-0.004, 1.03);
  }

  // The unfused calls run on the CPU, where they are quick.
  Pixels remapped(const Pixels& src) const {
    Pixels dst(src.type(), size_);
    require(remap(src.view(), map_x_.view(), map_y_.view(), dst.view()));
    return dst;
  }

  static Pixels convolved(const Pixels& src, const ChainTaps& taps) {
    Pixels dst(src.type(), src.shape());
    require(convolve(src.view(), taps_of(taps, src.type()).view(), dst.view(),
                     {taps.scale, Rounding::nearest_even, taps.border, kChainBorderValue}));
    return dst;
  }

  static Pixels distance(const Pixels& a, const Pixels& b) {
    return Pixels::from(a.type(), a.shape(), [&](int64_t i) { return std::fabs(a[i] - b[i]); });
  }

  // On CUDA the kernel gets a statistic's scratch and no more, so it fails if it needs an image.
  Pixels fused(const detail::Kernel& kernel, Type type, Shape shape, bool gives_values,
               int threads = 0) {
    const Placement placement = kPlacements[random_() % 3];
    const PlacedImage frame(frame_, device(), placement), x(map_x_, device(), placement),
        y(map_y_, device(), placement);
    const PlacedImage dst(Pixels::filled(type, shape, 101), device(), placement);
    Context context = backend().context();
    context.threads = threads;
    detail::cuda::Session session("chain", context);
    if (device().is_cuda()) require(session.open(device(), detail::kFoldScratchBytes));
    const detail::Call call{"chain", context, device(), &session};
    const auto inputs = [&] {
      return detail::ChainArguments{buffer_of(frame.view()), buffer_of(x.view()),
                                    buffer_of(y.view())};
    };
    const halide_dimension_t values{0, static_cast<int>(shape.width), 1};
    require(gives_values ? launch(detail::KernelFor<detail::ChainToValuesArguments>{kernel}, call,
                                  {inputs(), {dst.view().data(), device(), {values}}})
                         : launch(detail::KernelFor<detail::ChainToImageArguments>{kernel}, call,
                                  {inputs(), buffer_of(dst.view()), buffer_of(dst.view())}));
    return dst.read_back();
  }

  void expect_same(const detail::Kernel& kernel, const Pixels& wanted, bool gives_values = false) {
    EXPECT_TRUE(fused(kernel, wanted.type(), wanted.shape(), gives_values).bytes() ==
                wanted.bytes())
        << size_;
  }

  // The sums are exact for integers, but their root may be formed with a fused multiplication.
  void expect_contrast(const detail::Kernel& kernel, const ChainTaps& taps, double tolerance) {
    Pixels wanted(Type::f64, {2 * int64_t{size_.channels}, 1});
    require(mean_std_dev_into(convolved(remapped(frame_), taps).view(), wanted.view()));
    const Pixels got = fused(kernel, Type::f64, wanted.shape(), true);
    for (int64_t i = 0; i < got.size(); ++i) EXPECT_NEAR(got[i], wanted[i], tolerance) << size_;
    if (device().is_cuda()) return;
    EXPECT_TRUE(fused(kernel, Type::f64, wanted.shape(), true, 1).bytes() == got.bytes()) << size_;
  }

  Shape size_;
  Pixels frame_, map_x_, map_y_;
  std::mt19937 random_;
};

TEST_P(Chains, MeanStdDevOfConvolveOfRemap) {
  for (const Shape size : kSizes) {
    draw(Type::u8, size, 1);
    expect_contrast(kContrastOfGrey, kUnevenTaps, 1e-13);
    draw(Type::u8, size, 3);
    expect_contrast(kContrastOfRgb, kUnevenTaps, 1e-13);
    draw(Type::f32, size, 4);
    expect_contrast(kContrastOfFloats, kWideTaps, 1e-3);  // Of values up to 1000.
  }
}

TEST_P(Chains, MeanStdDevOfAFrameLargerThanAnyStackOrScratch) {
  draw(Type::u8, {1280, 301}, 1);
  expect_contrast(kContrastOfGrey, kUnevenTaps, 1e-13);
}

TEST_P(Chains, StencilsThatShareTheirInputs) {
  for (const Shape size : kSizes) {
    draw(Type::u8, size, 3);
    const Pixels once = convolved(frame_, kUnevenTaps);
    expect_same(kBandPass, distance(convolved(once, kSmallTaps), once));

    draw(Type::u16, size, 1);
    Pixels found(Type::f64, {6, 1});
    require(min_max_loc_into(distance(convolved(frame_, kSmallTaps), frame_).view(), found.view()));
    expect_same(kSharpest, found, true);
  }
}

TEST_P(Chains, EveryOtherKindOfStageReadsAStencil) {
  for (const Shape size : {Shape{64, 2}, {131, 19}}) {
    draw(Type::u8, size, 1);
    const Pixels blurred = convolved(frame_, kSmallTaps);
    expect_same(kWarp, remapped(blurred));

    Pixels sums(Type::f64, {size.width + 1, size.height + 1}), row(Type::f64, {size.width, 1}),
        column(Type::f64, {1, size.height});
    require(integral(blurred.view(), sums.view()));
    require(reduce(blurred.view(), row.view()));
    require(reduce(blurred.view(), column.view(), {ReduceOp::sum, ReduceTo::column}));
    expect_same(kScan, sums);
    expect_same(kColumnSums, row);
    expect_same(kRowSums, column);

    Pixels half(Type::u8, {size.width / 2, size.height / 2});
    require(pool(tensor(blurred.view().data(), Type::u8, {{1, 1, size.height, size.width}}),
                 tensor(half.view().data(), Type::u8, {{1, 1, size.height / 2, size.width / 2}}),
                 {PoolKind::average, 2}));
    expect_same(kHalve, half);
  }
}

SYLVITE_ON_EACH_BACKEND(Chains);

}  // namespace
}  // namespace sylvite::test
