#include "reference/frames.h"

#include "reference/resize.h"
#include "reference/stored.h"

namespace sylvite::test::reference {
namespace {

using Colour = std::array<double, 3>;

struct Standard {
  Standard(YuvMatrix matrix, bool full_range)
      : red(matrix == YuvMatrix::bt601 ? 0.299 : 0.2126),
        blue(matrix == YuvMatrix::bt601 ? 0.114 : 0.0722),
        black(full_range ? 0 : 16),
        luma(full_range ? 1 : 219.0 / 255),
        chroma(full_range ? 1 : 224.0 / 255) {}

  Colour to_rgb(const Colour& yuv) const {
    const double y = (yuv[0] - black) / luma;
    const double r = y + (2 - 2 * red) * (yuv[2] - 128) / chroma,
                 b = y + (2 - 2 * blue) * (yuv[1] - 128) / chroma;
    return {r, (y - red * r - blue * b) / (1 - red - blue), b};
  }
  Colour to_yuv(const Colour& rgb) const {
    const double y = red * rgb[0] + (1 - red - blue) * rgb[1] + blue * rgb[2];
    return {black + y * luma, 128 + chroma * (rgb[2] - y) / (2 - 2 * blue),
            128 + chroma * (rgb[0] - y) / (2 - 2 * red)};
  }

  double red, blue, black, luma, chroma;
};

// (Y, U, V) or (R, G, B).
Colour colour_at(const std::vector<Pixels>& planes, PixelFormat format, int64_t x, int64_t y) {
  const Pixels& first = planes[0];
  const auto chroma = [&](int plane, int channel) {
    return planes[plane].at(x / 2, y / 2, channel);
  };
  switch (format) {
    case PixelFormat::nv12: return {first.at(x, y), chroma(1, 0), chroma(1, 1)};
    case PixelFormat::nv21: return {first.at(x, y), chroma(1, 1), chroma(1, 0)};
    case PixelFormat::i420: return {first.at(x, y), chroma(1, 0), chroma(2, 0)};
    case PixelFormat::yuyv:
      return {first.at(x, y, 0), first.at(x & ~1, y, 1), first.at(x | 1, y, 1)};
    case PixelFormat::uyvy:
      return {first.at(x, y, 1), first.at(x & ~1, y, 0), first.at(x | 1, y, 0)};
    case PixelFormat::gray: return {first.at(x, y), first.at(x, y), first.at(x, y)};
    case PixelFormat::rgb:
    case PixelFormat::rgba: return {first.at(x, y, 0), first.at(x, y, 1), first.at(x, y, 2)};
    default: return {first.at(x, y, 2), first.at(x, y, 1), first.at(x, y, 0)};
  }
}

bool is_blue_first(ChannelOrder order) {
  return order == ChannelOrder::bgr || order == ChannelOrder::bgra;
}

constexpr double kColourError = 0.06;  // Before rounding.

}  // namespace

std::vector<Expected> yuv_to_rgb(const std::vector<Pixels>& planes, const YuvOptions& options) {
  const Standard standard(options.matrix, options.full_range);
  const Shape size = planes[0].shape();
  std::vector<Expected> expected;
  for (int64_t i = 0; i < size.width * size.height; ++i) {
    Colour rgb = standard.to_rgb(colour_at(planes, options.format, i % size.width, i / size.width));
    if (is_blue_first(options.order)) std::swap(rgb[0], rgb[2]);
    for (const double value : rgb) expected.push_back(stored_within(Type::u8, value, kColourError));
    if (options.order >= ChannelOrder::rgba) expected.push_back({255});
  }
  return expected;
}

std::vector<Expected> rgb_to_yuv(const Pixels& src, const YuvOptions& options) {
  const Standard standard(options.matrix, options.full_range);
  const std::vector planes = {src};
  const Shape size = src.shape();
  const auto yuv_at = [&](int64_t x, int64_t y) {
    return standard.to_yuv(
        colour_at(planes, is_blue_first(options.order) ? PixelFormat::bgr : PixelFormat::rgb,
                  std::min(x, size.width - 1), std::min(y, size.height - 1)));
  };
  std::vector<Expected> expected;
  const auto add = [&](double value) {
    expected.push_back(stored_within(Type::u8, value, kColourError));
  };
  const auto add_chroma = [&](const std::vector<int>& channels) {
    for (int64_t y = 0; y < size.height; y += 2) {
      for (int64_t x = 0; x < size.width; x += 2) {
        for (const int i : channels)
          add((yuv_at(x, y)[i] + yuv_at(x + 1, y)[i] + yuv_at(x, y + 1)[i] +
               yuv_at(x + 1, y + 1)[i]) /
              4);
      }
    }
  };
  for (int64_t i = 0; i < size.width * size.height; ++i)
    add(yuv_at(i % size.width, i / size.width)[0]);
  if (options.format == PixelFormat::nv12) add_chroma({1, 2});
  if (options.format == PixelFormat::nv21) add_chroma({2, 1});
  if (options.format == PixelFormat::i420) {
    add_chroma({1});
    add_chroma({2});
  }
  return expected;
}

Rect placement(Shape frame, Shape item, const PreprocessOptions& options) {
  if (options.fit == Fit::stretch) return {0, 0, item.width, item.height};
  const auto rounded = [](int64_t count, int64_t divisor) {
    return static_cast<int64_t>(
        std::nearbyint(static_cast<double>(count) / static_cast<double>(divisor)));
  };
  if (options.fit == Fit::letterbox) {
    const int64_t width =
        std::clamp<int64_t>(rounded(frame.width * item.height, frame.height), 1, item.width);
    const int64_t height =
        std::clamp<int64_t>(rounded(frame.height * item.width, frame.width), 1, item.height);
    return {(item.width - width) / 2, (item.height - height) / 2, width, height};
  }
  for (int64_t side = options.shorter_side;; ++side) {
    const int64_t shorter = std::min(frame.width, frame.height);
    const int64_t width = side * frame.width / shorter, height = side * frame.height / shorter;
    if (width >= item.width && height >= item.height)
      return {-rounded(width - item.width, 2), -rounded(height - item.height, 2), width, height};
  }
}

std::vector<Expected> preprocess(const std::vector<Pixels>& planes, const Rect& region, Type type,
                                 Shape size, const PreprocessOptions& options) {
  const Pixels colours = Pixels::from(Type::u8, {region.width, region.height, 3}, [&](int64_t i) {
    return colour_at(planes, options.format, region.x + i / 3 % region.width,
                     region.y + i / 3 / region.width)[i % 3];
  });
  const Rect placed = placement(colours.shape(), size, options);
  const Pixels resized = resampled(colours, {placed.width, placed.height},
                                   {options.interpolation, options.antialias}, false);
  const Standard standard(options.matrix, options.full_range);
  const auto value_at = [&](int64_t x, int64_t y, int channel) {
    if (x < 0 || y < 0 || x >= placed.width || y >= placed.height)
      return options.pad_value[channel];
    Colour rgb = {resized.at(x, y, 0), resized.at(x, y, 1), resized.at(x, y, 2)};
    if (is_yuv(options.format)) rgb = standard.to_rgb(rgb);
    for (double& value : rgb) value = std::clamp(value, 0.0, 255.0);
    if (options.order == PreprocessOrder::gray)
      return 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    return rgb[options.order == PreprocessOrder::bgr ? 2 - channel : channel];
  };
  std::vector<Expected> expected;
  for (int channel = 0; channel < size.channels; ++channel) {
    const double scale = options.scale[channel], deviation = options.std[channel];
    const double error = (is_yuv(options.format) ? 3 : 1.5) * std::fabs(scale / deviation);
    for (int64_t i = 0; i < size.width * size.height; ++i) {
      const double value = value_at(i % size.width - placed.x, i / size.width - placed.y, channel);
      expected.push_back(
          stored_within(type, (value * scale - options.mean[channel]) / deviation, error));
    }
  }
  return expected;
}

}  // namespace sylvite::test::reference
