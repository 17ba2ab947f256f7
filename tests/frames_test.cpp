// What random calls of yuv_to_rgb, rgb_to_yuv and preprocess do not reach.
#include "reference/frames.h"

#include <gmock/gmock.h>

#include <list>

#include "property/op_trials.h"
#include "support/backend_test.h"
#include "support/refusal.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

class Frames : public BackendTest {};

TEST_P(Frames, BlackAndWhiteAreExactBothWays) {
  const Pixels rgb = Pixels::from(Type::u8, {4, 2, 3}, [](int64_t i) { return i / 6 % 2 * 255; });
  for (const YuvMatrix matrix : {YuvMatrix::bt601, YuvMatrix::bt709}) {
    for (const bool full_range : {false, true}) {
      const YuvOptions options{PixelFormat::i420, matrix, full_range};
      const PlacedImage from(rgb, device(), Placement::dense),
          yuv(Pixels(Type::u8, {4, 3}), device(), Placement::dense),
          back(Pixels::filled(Type::u8, rgb.shape(), 7), device(), Placement::dense);
      require(rgb_to_yuv(from.view(), yuv.view(), options, backend().context()));
      const int black = full_range ? 0 : 16, white = full_range ? 255 : 235;
      EXPECT_THAT(yuv.read_back().bytes(),
                  testing::ElementsAre(black, black, white, white, black, black, white, white, 128,
                                       128, 128, 128));
      require(yuv_to_rgb(yuv.view(), back.view(), options, backend().context()));
      EXPECT_EQ(back.read_back().bytes(), rgb.bytes());
    }
  }
}

TEST_P(Frames, OneBatchTakesExtremeAndOrdinaryFrames) {
  std::mt19937 random;
  const std::vector frames = {Pixels::random(Type::u8, {40, 30, 3}, random),
                              Pixels::random(Type::u8, {33000, 1, 3}, random),
                              Pixels::random(Type::u8, {1, 1, 3}, random),
                              Pixels::random(Type::u8, {2, 9000, 3}, random)};
  std::list<PlacedImage> placed;
  std::vector<Planes> sources;
  sources.reserve(frames.size());
  for (const Pixels& frame : frames)
    sources.emplace_back(placed.emplace_back(frame, device(), Placement::region).view());
  const TensorShape shape(frames.size(), 3, 2, 3);
  const PlacedTensor dst(Pixels(Type::f32, storage_shape(shape)), shape, TensorOrder::channels_last,
                         device(), Placement::dense);
  PreprocessOptions options;
  options.antialias = true;
  require(preprocess(sources, dst.view(), options, backend().context()));
  const Pixels got = dst.read_back();
  int64_t next = 0;
  for (const Pixels& frame : frames) {
    const Rect whole{0, 0, frame.shape().width, frame.shape().height};
    for (const reference::Expected& expected :
         reference::preprocess({frame}, whole, Type::f32, {3, 2, 3}, options))
      EXPECT_NEAR(got[next++], expected.value, expected.tolerance) << frame.shape().width;
  }
}

// On both sides of each ratio at which a CPU picks its pairs from more loads, or takes tiles.
TEST_P(Frames, WideRowsOfEveryFormatGiveTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  uint32_t seed = 0;
  for (int format = 0; format <= static_cast<int>(PixelFormat::gray); ++format) {
    for (const double ratio : {0.4, 0.72, 0.86, 1.0, 1.67, 1.86, 2.0, 2.02, 3.0, 3.02, 4.34, 4.66,
                               4.68, 5.0, 5.02, 6.0, 13.0, 14.0, 14.1}) {
      Dice dice(++seed);
      const Trial trial = wide_preprocess_trial(dice, static_cast<PixelFormat>(format), ratio);
      EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "") << trial.description;
    }
  }
}

SYLVITE_ON_EACH_VECTOR_BACKEND(Frames);

std::array<int64_t, 4> placement(Shape frame, int side, Fit fit, int shorter_side = 0) {
  const Rect placed =
      preprocess_placement(frame.width, frame.height, side, side, {{}, {}, fit, shorter_side})
          .value();
  return {placed.x, placed.y, placed.width, placed.height};
}

TEST(Placements, AreThoseOfUltralyticsAndTorchvision) {
  using testing::ElementsAre;
  EXPECT_THAT(placement({1920, 1080}, 640, Fit::stretch), ElementsAre(0, 0, 640, 640));
  EXPECT_THAT(placement({1920, 1080}, 640, Fit::letterbox), ElementsAre(0, 140, 640, 360));
  EXPECT_THAT(placement({5, 20}, 10, Fit::letterbox), ElementsAre(4, 0, 2, 10));
  EXPECT_THAT(placement({9000, 1}, 10, Fit::letterbox), ElementsAre(0, 4, 10, 1));
  EXPECT_THAT(placement({1920, 1080}, 224, Fit::crop, 256), ElementsAre(-116, -16, 455, 256));
  EXPECT_THAT(placement({500, 375}, 224, Fit::crop), ElementsAre(-37, 0, 298, 224));
}

TEST(FrameArguments, PlanesThatDisagreeAreRefusedByName) {
  Pixels rgb(Type::u8, {5, 3, 3}), y(Type::u8, {5, 3}), u(Type::u8, {3, 2}),
      small(Type::u8, {2, 2}), nv12(Type::u8, {8, 6});
  const auto from = [&](const Planes& planes, PixelFormat format) {
    return yuv_to_rgb(planes, rgb.view(), {format});
  };
  EXPECT_TRUE(invalid(from({y.view(), u.view(), small.view()}, PixelFormat::i420),
                      "the V plane of src is 2x2"));
  EXPECT_TRUE(
      invalid(from({y.view(), u.view()}, PixelFormat::i420), "src has 2 planes, but i420 has 3"));
  EXPECT_TRUE(invalid(from({y.view(), u.view()}, PixelFormat::nv12),
                      "the chroma plane of src is u8 with 1 channels"));
  EXPECT_TRUE(invalid(from(y.view(), PixelFormat::nv12), "must have an even width"));
  EXPECT_TRUE(invalid(from(y.view(), PixelFormat::yuyv), "src has 1 channels, but yuyv has 2"));
  EXPECT_TRUE(invalid(from(y.view(), PixelFormat::gray), "options.format"));
  EXPECT_TRUE(unsupported(from(nv12.view().region({0, 0, 4, 6}), PixelFormat::i420),
                          "give its three planes"));
  EXPECT_TRUE(invalid(rgb_to_yuv(rgb.view(), {y.view(), u.view(), u.view()}, {PixelFormat::i420}),
                      "overlaps"));
  EXPECT_TRUE(
      invalid(rgb_to_yuv(rgb.view(), y.view(), {PixelFormat::yuyv}), "is not nv12, nv21 or i420"));
}

TEST(FrameArguments, PreprocessRefusesBeforeItWritesAnyItem) {
  const Pixels rgb(Type::u8, {20, 10, 3});
  const TensorShape shape(2, 3, 4, 4);
  const Pixels before = Pixels::filled(Type::f32, storage_shape(shape), 7);
  Pixels out = before;
  const MutableTensorView dst = as_tensor(out.view(), shape, TensorOrder::channels_first);
  const auto with = [&](
                        const Rect& second,
                        const std::function<void(PreprocessOptions&)>& change = [](auto&) {}) {
    PreprocessOptions options;
    change(options);
    return preprocess(rgb.view(), std::array{Rect{0, 0, 5, 5}, second}, dst, options);
  };
  const Rect good{1, 1, 6, 6};
  EXPECT_TRUE(invalid(with({15, 0, 6, 6}),
                      "regions[1] is 6x6 at (15, 0), which is not within the 20x10 frame"));
  EXPECT_TRUE(invalid(with({1, 1, 0, 6}), "regions[1] is 0x6"));
  EXPECT_TRUE(invalid(with(good, [](auto& o) { o.std = {1, 0, 1}; }), "options.std has 0"));
  EXPECT_TRUE(invalid(with(good, [](auto& o) { o.mean = NAN; }), "options.mean"));
  EXPECT_TRUE(
      invalid(with(good, [](auto& o) { o.scale = {1, 2}; }), "options.scale has 2 numbers"));
  EXPECT_TRUE(invalid(with(good, [](auto& o) { o.shorter_side = 8; }), "with a fit of crop"));
  EXPECT_TRUE(invalid(with(good, [](auto& o) { o = {PixelFormat::rgb, {}, Fit::crop, 3}; }),
                      "too small to crop"));
  EXPECT_TRUE(invalid(preprocess(rgb.view(), dst), "dst is 2x3x4x4"));
  const std::array<Planes, 2> frames = {rgb.view(), before.view()};
  EXPECT_TRUE(unsupported(preprocess(frames, dst), "src[1] is f32"));
  EXPECT_EQ(out.bytes(), before.bytes());
}

}  // namespace
}  // namespace sylvite::test
