#include "generators/ops/reals.h"

#include <cfloat>

#include "generators/ops/averages.h"
#include "generators/pipeline/stored_as.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::f64;
using ConciseCasts::i32;

// The bits of the f32 magnitudes on either side of an f64's.
Bracket magnitudes_around(const Expr& number) {
  const Expr exact = magnitude_bits(number);
  const Expr near = f32(reinterpret<double>(min(exact, magnitude_bits(Expr(double{FLT_MAX})))));
  const Expr back = magnitude_bits(f64(near));
  const Expr is_infinite = exact == infinity_bits(Float(64));
  return {bits_of(near) - i32(back > exact) + i32(is_infinite), bits_of(near) + i32(back < exact)};
}

// An inexact f32 is made odd, so that rounding it again gives what one rounding would.
Expr rounded_to_odd(const Expr& number) {
  const auto [below, above] = magnitudes_around(number);
  const Expr odd = below | i32(below != above) | (bits_of(f32(number)) & INT32_MIN);
  return reinterpret<float>(select(is_nan_bits(number), INT32_MAX, odd));
}

}  // namespace

Reals for_each_channel(const std::vector<Reals>& numbers,
                       const std::function<Expr(Operands)>& formula) {
  Reals results;
  for (size_t channel = 0; channel < 4; ++channel) {
    std::vector<Expr> operands;
    for (const Reals& one : numbers) operands.push_back(one[channel]);
    results.push_back(formula(operands));
  }
  return results;
}

Expr in_every_channel(const std::vector<Reals>& numbers,
                      const std::function<Expr(Operands)>& test) {
  const Reals holds = for_each_channel(numbers, test);
  return i32(holds[0] && holds[1] && holds[2] && holds[3]);
}

Expr stored_small(Type type, const Expr& value) {
  return saturating_cast(type, strict_float(nearest_integer(value)));
}

Expr stored(Type type, const Expr& value, const Arithmetic& arithmetic) {
  const Type from = value.type();
  if (from == type) return value;
  if (from == Float(16)) return stored(type, without_half(value, arithmetic), arithmetic);
  if (type == Float(16)) {
    // Without the sum, Halide would go straight from an integer, for which it has no instruction.
    const Expr single =
        from == Float(64) ? rounded_to_odd(value) : strict_float(f32(value) + -0.0F);
    return reinterpret(type, stored_real(type, single, arithmetic));
  }
  if (type.is_float()) return cast(type, value);
  if (!from.is_float()) return saturating_cast(type, value);
  const Expr least = cast(from, type.min()), most = cast(from, type.max());
  if (type.bits() <= 16 && arithmetic.compares_nan) {
    const Expr number = type.is_uint() ? value : select(strict_float(value == value), value, 0);
    return stored_small(type, kept_between(number, least, most));
  }
  if (from == Float(64) || type.bits() > 16) return strict_float(stored_as(type, f64(value)));
  const Expr number = reinterpret(from, select(is_nan_bits(value), 0, bits_of(value)));
  return stored_small(type, clamp(number, least, most));
}

Expr stored(Type type, const Expr& value) {
  Arithmetic any;
  any.compares_nan = false;
  return stored(type, value, any);
}

Expr without_half(const Expr& value, const Arithmetic& arithmetic) {
  return value.type() == Float(16) ? real_of(reinterpret(UInt(16), value), arithmetic) : value;
}

Expr is_within(const Expr& real, double most) {
  return magnitude_bits(real) <= magnitude_bits(Internal::make_const(real.type(), most));
}

Expr key_of(const Expr& value) {
  if (!value.type().is_float()) return value;
  const Expr size = i32(magnitude_bits(value));
  return select(bits_of(value) < 0, -size, size);
}

Expr real_of_key(const Expr& key) {
  return reinterpret<float>(select(key < 0, -key | INT32_MIN, key));
}

Bracket bracket(Type type, const Expr& number) {
  const Expr known = select(is_nan_bits(number), f64(0), number);
  if (!type.is_float()) {
    const Expr near = strict_float(clamp(known, f64(type.min()) - 1, f64(type.max()) + 1));
    return {i32(floor(near)), i32(ceil(near))};
  }
  const auto [below, above] = magnitudes_around(known);
  const Expr is_negative = bits_of(known) < 0;
  return {select(is_negative, -above, below), select(is_negative, -below, above)};
}

}  // namespace sylvite::gen
