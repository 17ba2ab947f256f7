// The ops whose every pixel comes from the same pixel of their operands. Arithmetic on floats is
// strict, so that an integer that comes of it is the same on every machine.
#pragma once

#include "generators/pipeline/image.h"
#include "sylvite/pointwise.h"

namespace sylvite::gen {

// An f64 for each of four channels.
using Reals = std::vector<Expr>;

// An image of the first operand's type, or else numbers.
struct Second {
  Image image;
  Reals numbers = {};
};

// In arithmetic.cpp.
Image add(const Image& a, const Second& b);
Image subtract(const Image& a, const Second& b);
Image abs_diff(const Image& a, const Second& b);
Image minimum(const Image& a, const Second& b);
Image maximum(const Image& a, const Second& b);
Image multiply(const Image& a, const Second& b, const Reals& scale);
Image divide(const Image& a, const Second& b, const Reals& scale);
Image bitwise_and(const Image& a, const Second& b);
Image bitwise_or(const Image& a, const Second& b);
Image bitwise_xor(const Image& a, const Second& b);
Image bitwise_not(const Image& a);
// `norm` is the i32 of a Norm; `op` and `kind` below are likewise those of their enums.
Image magnitude(const Image& x, const Image& y, const Expr& norm, Type result);

// In linear.cpp.
Image convert(const Image& src, Type result, const Reals& scale, const Reals& offset);
Image add_weighted(const Image& a, const Reals& alpha, const Second& b, const Reals& beta,
                   const Reals& gamma);

// In comparisons.cpp.
Image compare(const Image& a, const Second& b, const Expr& op);
Image in_range(const Image& src, const Reals& low, const Reals& high);
Image threshold(const Image& src, const Expr& level, const Expr& kind, const Reals& value);
// The last step of adaptive_threshold: 255 where src > mean - offset, or if inverted elsewhere.
Image above_mean(const Image& src, const Image& mean, const Expr& offset, const Expr& inverted);
Image select_by(const Image& mask, const Image& a, const Second& b);

// In channels.cpp.
Image lookup(const Image& src, const Halide::ImageParam& table);
Image mix_channels(const Image& src, const std::vector<Expr>& channels, const Reals& fill);
Expr gray_of(const Expr& red, const Expr& green, const Expr& blue);
Image to_gray(const Image& src, ChannelOrder order);

}  // namespace sylvite::gen
