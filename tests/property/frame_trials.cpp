#include <list>

#include "property/op_trials.h"
#include "reference/frames.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

using Frame = std::vector<Pixels>;

Frame random_frame(Dice& dice, PixelFormat format, Shape size) {
  if (is_yuv(format) && !is_planar(format)) size.width += size.width % 2;
  Frame frame;
  for (const Shape shape : plane_shapes(format, size))
    frame.push_back(dice.pixels(Type::u8, shape, false));
  return frame;
}

MutablePlanes place(Stage& stage, const Frame& frame, std::list<PlacedImage>& placed) {
  std::vector<MutableImageView> views;
  for (const Pixels& plane : frame)
    views.push_back(placed.emplace_back(plane, stage.device(), stage.spacing_for(plane)).view());
  return planes_of(views);
}

YuvOptions random_yuv_options(Dice& dice, PixelFormat last) {
  return {dice.up_to(last), dice.up_to(YuvMatrix::bt709), dice.one_in(2),
          dice.up_to(ChannelOrder::bgra)};
}

Shape with_colours(Shape size, ChannelOrder order) {
  return {size.width, size.height, order >= ChannelOrder::rgba ? 4 : 3};
}

PreprocessOptions random_preprocess_options(Dice& dice, Type type) {
  PreprocessOptions options{dice.up_to(PixelFormat::gray), dice.up_to(PreprocessOrder::gray),
                            dice.up_to(Fit::crop)};
  options.interpolation =
      dice.one_in(3) ? Interpolation::bilinear : dice.up_to(Interpolation::area);
  options.antialias = dice.one_in(2);
  options.pad_value = dice.border_value(options.order == PreprocessOrder::gray ? 1 : 3);
  options.matrix = dice.up_to(YuvMatrix::bt709);
  options.full_range = dice.one_in(2);
  if (type == Type::s8) options.mean = 128;
  if (!is_float(type) || dice.one_in(4)) return options;
  options.scale = 1 / 255.0;
  if (options.order == PreprocessOrder::gray) return options;
  options.mean = {0.485, 0.456, 0.1};
  options.std = {0.229, -0.5, 2.0};
  return options;
}

Trial preprocess_with(Dice& dice, const std::vector<Frame>& frames,
                      const std::vector<Rect>& regions, bool has_regions, Type type, Shape size,
                      const PreprocessOptions& options) {
  const auto count = static_cast<int>(regions.size());
  const TensorShape shape(count, size.channels, size.height, size.width);
  const TensorOrder layout = dice.up_to(TensorOrder::channels_last);
  return {
      "preprocess",
      describe(std::string("preprocess from ") + detail::word_for(options.format), frames[0][0]),
      true,
      [=](Stage& stage, const Context& context) {
        std::list<PlacedImage> placed;
        std::vector<Planes> sources;
        sources.reserve(frames.size());
        for (const Frame& frame : frames) sources.emplace_back(place(stage, frame, placed));
        const PlacedImage to = stage.place(poisoned(type, storage_shape(shape, layout)));
        const MutableTensorView dst = as_tensor(to.view(), shape, layout);
        require(has_regions ? preprocess(sources[0], regions, dst, options, context)
                            : preprocess(sources, dst, options, context));
        return in_channels_first(to.read_back(), shape, layout);
      },
      [=] {
        std::vector<reference::Expected> expected;
        for (int i = 0; i < count; ++i) {
          const auto item =
              reference::preprocess(frames[has_regions ? 0 : i], regions[i], type, size, options);
          expected.insert(expected.end(), item.begin(), item.end());
        }
        return expected;
      }};
}

}  // namespace

Trial yuv_to_rgb_trial(Dice& dice) {
  const YuvOptions options = random_yuv_options(dice, PixelFormat::uyvy);
  const Frame frame = random_frame(dice, options.format, dice.shape(1));
  return {"yuv_to_rgb",
          describe(std::string("yuv_to_rgb from ") + detail::word_for(options.format), frame[0]),
          true,
          [=](Stage& stage, const Context& context) {
            std::list<PlacedImage> placed;
            const Planes src = place(stage, frame, placed);
            const PlacedImage to =
                stage.place(poisoned(Type::u8, with_colours(frame[0].shape(), options.order)));
            require(yuv_to_rgb(src, to.view(), options, context));
            return to.read_back();
          },
          [=] { return reference::yuv_to_rgb(frame, options); }};
}

Trial rgb_to_yuv_trial(Dice& dice) {
  const YuvOptions options = random_yuv_options(dice, PixelFormat::i420);
  const Shape shape = with_colours(dice.shape(1), options.order);
  const Pixels src = dice.pixels(Type::u8, shape, false);
  const Frame before = random_frame(dice, options.format, shape);
  return {"rgb_to_yuv",
          describe(std::string("rgb_to_yuv to ") + detail::word_for(options.format), src), true,
          [=](Stage& stage, const Context& context) {
            std::list<PlacedImage> placed;
            const PlacedImage from = stage.place(src);
            require(rgb_to_yuv(from.view(), place(stage, before, placed), options, context));
            std::vector<double> values;
            for (const PlacedImage& plane : placed) {
              const Pixels written = plane.read_back();
              values.insert(values.end(), written.bytes().begin(), written.bytes().end());
            }
            return Pixels::row_of(Type::u8, values);
          },
          [=] { return reference::rgb_to_yuv(src, options); }};
}

Trial preprocess_trial(Dice& dice) {
  const Type type = dice.pick({Type::f32, Type::f16, Type::u8, Type::s8});
  PreprocessOptions options = random_preprocess_options(dice, type);
  const bool is_large = dice.one_in(40), has_regions = dice.one_in(2);
  const Shape size{dice.between(1, is_large ? 420 : 70), dice.between(1, is_large ? 140 : 9),
                   options.order == PreprocessOrder::gray ? 1 : 3};
  if (options.fit == Fit::crop && dice.one_in(2))
    options.shorter_side = std::max(size.width, size.height) + dice.between(0, 9);
  const int count = size.width * size.height < 30 && dice.one_in(4) ? 50 : dice.pick({1, 1, 2, 3});
  std::vector<Frame> frames;
  std::vector<Rect> regions;
  for (int i = 0; i < count; ++i) {
    if (i == 0 || !has_regions)
      frames.push_back(random_frame(
          dice, options.format,
          {dice.between(1, is_large ? 700 : 90), dice.between(3, is_large ? 150 : 20)}));
    const Shape whole = frames.back()[0].shape();
    const auto width = static_cast<int>(whole.width), height = static_cast<int>(whole.height);
    const int x = dice.between(0, width - 1), y = dice.between(0, height - 1);
    regions.push_back(has_regions
                          ? Rect{x, y, dice.between(1, width - x), dice.between(1, height - y)}
                          : Rect{0, 0, width, height});
  }
  return preprocess_with(dice, frames, regions, has_regions, type, size, options);
}

Trial wide_preprocess_trial(Dice& dice, PixelFormat format, double ratio) {
  const Shape size{dice.pick({150, 150, 1100}), 2, 3};
  const Rect region{dice.between(0, 1), dice.between(0, 1),
                    std::lround(static_cast<double>(size.width) * ratio), dice.pick({2, 4, 5})};
  const Frame frame =
      random_frame(dice, format, {region.x + region.width, region.y + region.height});
  return preprocess_with(dice, {frame}, {region}, true, Type::u8, size, {format});
}

}  // namespace sylvite::test
