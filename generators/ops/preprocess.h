// preprocess is resize, and then for each pixel yuv_to_rgb, to_gray and convert.
#pragma once

#include "generators/ops/reals.h"
#include "generators/ops/resize.h"
#include "generators/ops/yuv.h"

namespace sylvite::gen {

struct Preprocessing {
  Type result;
  Expr is_yuv, is_gray;  // Of the frames.
  YuvStandard standard;
  Expr makes_gray, makes_blue_first;
  std::vector<Expr> gain, bias, pad_value;  // f32, for each of three channels.
};

inline Resample resize_down_first(const Resample::Axis& across, const Resample::Axis& down) {
  Resample resized = resize(across, down);
  resized.across_first = Halide::Internal::const_false();
  return resized;
}

inline Finishing preprocess(const Preprocessing& how, const Arithmetic& arithmetic) {
  using namespace Halide::ConciseCasts;
  using Pixel = Finishing::Pixel;
  const auto to_rgb = [=](const Pixel& yuv) {
    Pixel rgb = fine_rgb(yuv, how.standard);
    for (Expr& value : rgb) value = clamp(value, 0, 255 << kFineBits);
    return rgb;
  };
  const auto to_gray = [](const Pixel& rgb) {
    return i16(gray_of(u16(rgb[0]), u16(rgb[1]), u16(rgb[2])));
  };
  const auto source_of = [=](const Expr& channel) {
    return select(how.is_gray, 0, how.makes_blue_first, 2 - channel, channel);
  };
  const auto converted = [=](const Expr& value, const Expr& unit, const Expr& channel) {
    const Expr real =
        strict_float(value * (mux(channel, how.gain) * unit) + mux(channel, how.bias));
    return reinterpret(Halide::UInt(how.result.bits()), stored(how.result, real, arithmetic));
  };
  return {
      how.is_yuv,
      how.makes_gray && !how.is_gray,
      to_rgb,
      to_gray,
      source_of,
      [=](const Expr& fine, const Expr& channel) {
        return converted(f32(fine), 1.0F / (1 << kFineBits), channel);
      },
      [=](const Expr& channel) { return converted(mux(channel, how.pad_value), 1.0F, channel); }};
}

}  // namespace sylvite::gen
