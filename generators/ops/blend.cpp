// u8 values are blended with 7 fractional bits and weights with 15. A weight is negated, since an
// i16 holds -1 but not 1. Positions, four mixes and the last rounding err by under 0.66 in all.
#include "generators/ops/blend.h"

#include "generators/ops/locate.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;

constexpr int kValueBits = 7;
constexpr int kWeightBits = 15;

}  // namespace

Expr Blend::product(const Expr& a, const Expr& b) const {
  if (fixed_.bits() == 16) return rounding_mul_shift_right(a, b, kWeightBits);
  return (a * b + (1 << (kWeightBits - 1))) >> kWeightBits;
}

BlendWeights Blend::weights(const Expr& x, const Expr& y, const Expr& x_limit,
                            const Expr& y_limit) const {
  const Type type = is_fixed_point() ? fixed_ : real_for(type_);
  const Expr one = cast(type, is_fixed_point() ? 1 << kPositionBits : 1);
  const Expr across = clamp(cast(type, x), 0, one * cast(type, x_limit));
  const Expr down = clamp(cast(type, y), 0, one * cast(type, y_limit));
  const auto covered = [&](const Expr& position, const Expr& weight) {
    const Expr overhang = cast(type, position) - weight;
    return max(one - cast(type, abs(overhang)), 0);
  };
  if (!is_fixed_point()) return {across, down, covered(x, across) * covered(y, down)};
  return {weight(across), weight(down),
          product(covered(x, across), weight(covered(y, down))) << (kWeightBits - kPositionBits)};
}

Expr Blend::weight(const Expr& position) const {
  return is_fixed_point() ? -cast(fixed_, position) << (kWeightBits - kPositionBits) : position;
}

Expr Blend::widened(const Expr& value) const {
  return is_fixed_point() ? cast(fixed_, value) << kValueBits : cast(real_for(type_), value);
}

Expr Blend::mix(const Expr& a, const Expr& b, const Expr& weight) const {
  if (is_fixed_point()) return a + product(a - b, weight);
  if (!type_.is_float())
    return bits_ == Bits::portable ? strict_float(a + weight * (b - a)) : a + weight * (b - a);
  // A tap of weight 0 may be NaN, equal taps may be infinite, and b - a may overflow.
  return select(weight == 1, b, weight == 0 || bits_of(a) == bits_of(b), a,
                strict_float(a * (1 - weight) + b * weight));
}

Expr Blend::among(const std::array<Expr, 4>& taps, const Expr& across, const Expr& down) const {
  const Expr value = mix(mix(widened(taps[0]), widened(taps[1]), across),
                         mix(widened(taps[2]), widened(taps[3]), across), down);
  const bool tries_plain = type_.is_float() && bits_ == Bits::portable;
  return tries_plain ? plain_blend_or(taps, across, down, value) : value;
}

Expr Blend::narrowed(const Expr& value) const {
  if (type_.is_float()) return value;
  if (!is_fixed_point()) return saturating_cast(type_, i32(value + 0.5F));
  return saturating_cast(type_, product(value, cast(fixed_, 1 << (kWeightBits - kValueBits))));
}

// A portable blend starts from the sample, so that full coverage leaves its bits alone.
Expr Blend::sample(const std::array<Expr, 4>& taps, const Expr& border,
                   const BlendWeights& weights) const {
  const Expr value = among(taps, weights.across, weights.down);
  if (type_.bits() == 16 && bits_ == Bits::portable)
    return narrowed(mix(value, widened(border), 1 - weights.coverage));
  return narrowed(mix(widened(border), value, weights.coverage));
}

Expr Blend::sample(const std::array<Expr, 4>& taps, const Expr& across, const Expr& down) const {
  return narrowed(among(taps, across, down));
}

// Each mix errs by under 5 * 2^-24 of the greater tap. Any overflow or NaN reaches the result.
Expr plain_blend_or(const std::array<Expr, 4>& taps, const Expr& x, const Expr& y,
                    const Expr& careful) {
  using Internal::Call;
  const auto mix = [](const Expr& a, const Expr& b, const Expr& weight) {
    return strict(a, Call::strict_sub,
                  strict(strict(a, Call::strict_sub, b), Call::strict_mul, weight));
  };
  const Expr plain = mix(mix(taps[0], taps[1], x), mix(taps[2], taps[3], x), y);
  const auto unsigned_bits = [](const Expr& real) {
    return cast(UInt(real.type().bits()), bits_of(real));
  };
  const Expr farther = max(unsigned_bits(x), unsigned_bits(y));
  return branch(farther >= unsigned_bits(Internal::make_one(x.type())) || !is_finite_bits(plain),
                careful, select(farther == 0, taps[0], plain));
}

}  // namespace sylvite::gen
