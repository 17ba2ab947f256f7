#include "generators/ops/division.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::i32;

// The first addition rounds to a grid just fine enough to tell a tie from its neighbours, and so
// puts a tie exactly on its half. The second rounds that to an even integer.
Expr nearest_in_float(const Expr& sum, const Division& by) {
  const Expr whole = 0x1.8p23F;
  const Expr on_grid = f32(sum) * by.inverse + by.grid;
  return bits_of(strict(on_grid, Internal::Call::strict_add, whole - by.grid)) - bits_of(whole);
}

// Strict, so that the product is not shared with the one above, which can then be fused.
Expr truncated_in_float(const Expr& sum, const Division& by) {
  return i32(strict(f32(sum), Internal::Call::strict_mul, by.inverse));
}

// For a scale of 2 << shift, and a sum that is not negative.
Expr shifted_to_even(const Expr& magnitude, const Division& by) {
  const Type type = magnitude.type();
  const Expr shift = cast(type, by.shift + 1);
  return (magnitude + ((magnitude >> shift) & 1) + cast(type, by.scale / 2 - 1)) >> shift;
}

Expr divided_magnitude(const Expr& magnitude, const Division& by) {
  const Type type = magnitude.type();
  const Expr scale = cast(type, by.scale);
  const Expr quotient =
      mul_shift_right(magnitude, cast(type, by.multiplier), type.bits()) >> cast(type, by.shift);
  // Only an even scale has ties, and there an odd quotient tips them.
  const Expr excess = magnitude - quotient * scale + (quotient & (~scale & 1));
  const Type as_signed = Int(type.bits());
  const Expr rounds_up = cast(as_signed, excess) > cast(as_signed, scale / 2);
  const Expr any = branch(by.nearest, select(rounds_up, quotient + 1, quotient), quotient);
  return branch(by.by_shift, shifted_to_even(magnitude, by), any);
}

Expr divided_in_integers(const Expr& sum, const Division& by, Type result) {
  const Type type = sum.type();
  const Type bits = UInt(type.bits());
  const Expr zero = cast(type, type.bits() == 16 ? select(by.is_unsigned, INT16_MIN, 0) : 0);
  if (result.is_uint())
    return cast(type, divided_magnitude(cast(bits, by.may_saturate ? max(sum, zero) : sum), by));
  const auto with_sign = [&](const Expr& value) { return select(sum < zero, 0 - value, value); };
  return cast(type, with_sign(divided_magnitude(with_sign(cast(bits, sum)), by)));
}

}  // namespace

Expr unsaturated_quotient(const Expr& sum, const Division& division, Type result) {
  Expr quotient = divided_in_integers(sum, division, result);
  if (sum.type().bits() == 32) {
    quotient = branch(division.in_float,
                      branch(division.nearest, nearest_in_float(sum, division),
                             truncated_in_float(sum, division)),
                      quotient);
  }
  return branch(division.scale == 1, sum, quotient);
}

Expr divide(const Expr& sum, const Division& division, Type result) {
  if (result.is_float()) return sum * division.inverse;
  const Expr quotient = unsaturated_quotient(sum, division, result);
  return division.may_saturate ? saturating_cast(result, quotient) : cast(result, quotient);
}

}  // namespace sylvite::gen
