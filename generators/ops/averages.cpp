#include "generators/ops/averages.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::f64;
using ConciseCasts::i32;

// Ties go away from zero. The estimate is the quotient or one more.
Expr rounded_quotient(const Expr& sum, const Expr& divisor) {
  const Expr dividend = i32(abs(sum)) + (divisor >> 1);
  const Expr estimate = i32(f32(dividend) * (1.0F / f32(divisor)) + 0.5F);
  const Expr quotient = estimate + ((dividend - estimate * divisor) >> 31);
  return select(sum < 0, -quotient, quotient);
}

// For a quotient under 2^8. A little too much of it tips each tie, and moves nothing else by 2^-11.
Expr rounded_small_quotient(const Expr& sum, const Expr& divisor) {
  return nearest_integer(f32(sum) * ((1.0F + 0x1p-20F) / f32(divisor)));
}

// A quotient that is not a tie is at least 2^-33 from one, and this errs by 2^-35 at most.
Expr rounded_wide_quotient(const Expr& sum, const Expr& divisor) {
  const Expr quotient = i32(abs(sum) * (f64(1) / f64(divisor)) + Expr(0.5 + 0x1p-34));
  return select(sum < 0, -quotient, quotient);
}

}  // namespace

Expr rounded_average(Type type, const Expr& sum, const Expr& count) {
  if (sum.type().is_float()) return cast(type, rounded_wide_quotient(sum, count));
  return cast(type, (type.bits() == 8 ? rounded_small_quotient : rounded_quotient)(sum, count));
}

Expr real_of(const Expr& stored, const Arithmetic& arithmetic) {
  if (stored.type().is_float()) return stored;
  const Expr half = reinterpret(Float(16), stored);
  return arithmetic.converts_half ? f32(half) : Internal::float16_to_float32(half);
}

Expr stored_real(Type type, const Expr& value, const Arithmetic& arithmetic) {
  const Expr single = f32(value);
  if (type == Float(32)) return single;
  if (arithmetic.converts_half) return reinterpret(UInt(16), cast(type, single));
  // Halide's emulation turns NaN into infinity.
  return select(is_nan_bits(single), cast(UInt(16), 0x7e00),
                reinterpret(UInt(16), Internal::float32_to_float16(single)));
}

}  // namespace sylvite::gen
