// Both ways are in fixed point, and err by under 0.05 before they round.
#include "generators/ops/yuv.h"

#include <cmath>

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i16;
using ConciseCasts::u8_sat;
using Pixel = Pixelwise::Pixel;

constexpr int kWeightBits = 15;

// Y = red R + green G + blue B, U = (B - Y) / (2 - 2 blue), V = (R - Y) / (2 - 2 red).
struct Standard {
  double red, green, blue;
  double luma_range, chroma_range;  // As shares of 0 to 255.
};

// A fraction that depends on the standard, as an i16.
Expr weight(const YuvStandard& chosen, const std::function<double(const Standard&)>& fraction) {
  const auto in = [&](double red, double blue) {
    const auto at = [&](double luma, double chroma) {
      const double real = fraction({red, 1 - red - blue, blue, luma / 255, chroma / 255});
      return Expr(static_cast<int16_t>(std::lround(std::ldexp(real, kWeightBits))));
    };
    return select(chosen.is_full_range, at(255, 255), at(219, 224));
  };
  return select(chosen.is_bt709, in(0.2126, 0.0722), in(0.299, 0.114));
}

Expr black(const YuvStandard& standard) {
  return select(standard.is_full_range, 0, 16);
}

// Three weights that add up to exactly `total`, so that greys stay grey.
struct Weights {
  Expr red, blue, total;

  Expr of(const Pixel& pixel, const Expr& is_blue_first) const {
    return widening_mul(i16(pixel[0]), select(is_blue_first, blue, red)) +
           widening_mul(i16(pixel[1]), total - red - blue) +
           widening_mul(i16(pixel[2]), select(is_blue_first, red, blue));
  }
};

}  // namespace

// Each factor is scaled up to fill an i16, and its weight down to under 1.
Pixel fine_rgb(const Pixel& yuv, const YuvStandard& standard, int offset) {
  const auto times = [&](const Expr& value, const std::function<double(const Standard&)>& by) {
    return rounding_mul_shift_right(value, max(weight(standard, by), -INT16_MAX), kWeightBits);
  };
  const Expr u = (yuv[1] - (128 << kFineBits)) * 4, v = (yuv[2] - (128 << kFineBits)) * 4;
  const auto red = [](const Standard& s) { return (2 - 2 * s.red) / s.chroma_range / 4; };
  const auto blue = [](const Standard& s) { return (2 - 2 * s.blue) / s.chroma_range / 4; };
  const Expr y = times((yuv[0] - i16(black(standard) << kFineBits)) * 2,
                       [](const Standard& s) { return 1 / s.luma_range / 2; }) +
                 offset;
  return {
      saturating_add(y, times(v, red)),
      saturating_sub(y, times(u, [&](const Standard& s) { return blue(s) * s.blue / s.green; }) +
                            times(v, [&](const Standard& s) { return red(s) * s.red / s.green; })),
      saturating_add(y, times(u, blue))};
}

Image yuv_to_rgb(const std::vector<Image>& planes, PixelFormat format, const YuvStandard& standard,
                 ChannelOrder order) {
  const Image& luma = planes[0];
  const int y_at = format == PixelFormat::uyvy ? 1 : 0;
  std::vector<Image> inputs = {luma};
  if (planes.size() == 1) inputs.push_back(subsampled(luma, {1 - y_at, 2, 4, false}, luma));
  for (size_t i = 1; i < planes.size(); ++i) {
    const int channels = planes[i].fixed_channels();
    inputs.push_back(subsampled(planes[i], {0, channels, channels, true}, luma));
  }
  const auto formula = [=](const std::vector<Pixel>& in) {
    Pixel yuv = {in[0][y_at], in[1].front(), in.back().back()};
    if (format == PixelFormat::nv21) std::swap(yuv[1], yuv[2]);
    for (Expr& value : yuv) value = i16(value) * (1 << kFineBits);
    Pixel rgb = fine_rgb(yuv, standard, 1 << (kFineBits - 1));
    for (Expr& value : rgb) value = u8_sat(value >> kFineBits);
    if (order == ChannelOrder::bgr || order == ChannelOrder::bgra) std::swap(rgb[0], rgb[2]);
    if (order == ChannelOrder::rgba || order == ChannelOrder::bgra) rgb.push_back(UInt(8).max());
    return rgb;
  };
  return pixelwise(inputs, {formula});
}

std::vector<Image> rgb_to_yuv(const Image& src, const Expr& is_blue_first,
                              const Extent& chroma_size, bool has_pairs, const Expr& is_v_first,
                              const YuvStandard& standard) {
  using S = const Standard&;
  const auto of = [&](const std::function<double(S)>& real) { return weight(standard, real); };
  // At full range the total is 2^15, which wraps around and comes back.
  const Weights y{of([](S s) { return s.red * s.luma_range; }),
                  of([](S s) { return s.blue * s.luma_range; }),
                  of([](S s) { return s.luma_range / 2; }) * 2};
  const Expr most = of([](S s) { return s.chroma_range / 2; });
  const Expr red_in_u = of([](S s) { return -s.red / (2 - 2 * s.blue) * s.chroma_range; });
  const Expr blue_in_v = of([](S s) { return -s.blue / (2 - 2 * s.red) * s.chroma_range; });
  const auto stored = [](const Expr& sum, const Expr& zero, int bits) {
    return u8_sat((sum + ((2 * zero + 1) << (bits - 1))) >> bits);
  };
  const auto chroma = [=](const Pixel& sums, const Expr& is_v) {
    const Weights weights{select(is_v, most, red_in_u), select(is_v, blue_in_v, most), i16(0)};
    return stored(weights.of(sums, is_blue_first), 128, kWeightBits + 2);
  };
  const auto luma = [=](const std::vector<Pixel>& in) {
    return Pixel{stored(y.of(in[0], is_blue_first), black(standard), kWeightBits)};
  };
  const Image sums = binned(src, chroma_size, {true});
  const auto plane_of = [&](const Pixel& are_v) {
    return pixelwise({sums}, {[=](const std::vector<Pixel>& in) {
                       Pixel values;
                       for (const Expr& is_v : are_v) values.push_back(chroma(in[0], is_v));
                       return values;
                     }});
  };
  if (has_pairs) return {pixelwise({src}, {luma}), plane_of({is_v_first, !is_v_first})};
  return {pixelwise({src}, {luma}), plane_of({is_v_first}), plane_of({!is_v_first})};
}

}  // namespace sylvite::gen
