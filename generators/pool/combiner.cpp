#include "generators/pool/combiner.h"

#include "generators/expressions.h"
#include "generators/ordering.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::f64;
using ConciseCasts::i32;

Type narrow_type(PoolKind kind, Type type, const Arithmetic& arithmetic) {
  if (kind == PoolKind::l2 && type.bits() == 32) return Float(64);  // Squares overflow an f32.
  if (kind != PoolKind::max) return type.is_float() ? Float(32) : Int(32);
  if (type == Float(32) && arithmetic.compares_nan) return type;
  const int bits = std::max(type.bits(), arithmetic.register_bits);
  return type.is_uint() ? UInt(bits) : Int(bits);
}

// Strict, or LLVM would drop the test for NaN where f16 is emulated.
Expr plus(const Expr& a, const Expr& b) {
  return a.type().is_float() ? strict(a, Internal::Call::strict_add, b) : a + b;
}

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

Combiner::Combiner(PoolKind kind, Type type, const Expr& zero_point, const Arithmetic& arithmetic)
    : kind_(kind),
      type_(type),
      narrow_(narrow_type(kind, type, arithmetic)),
      zero_point_(zero_point),
      emulates_half_(type == Float(16) && !arithmetic.converts_half) {}

void Combiner::narrow_to_one_chain() {
  static_assert(kMaxChain * UINT8_MAX <= INT16_MAX);
  if (!is_max() && type_.bits() == 8) narrow_ = Int(16);
}

Expr Combiner::identity() const {
  if (!is_max()) return cast(narrow_, 0);
  return cast(narrow_, has_keys() ? Int(type_.bits()).min() : type_.min());
}

Expr Combiner::term(const Expr& element) const {
  if (has_keys()) return cast(narrow_, swap_key_and_bits(bits_of(element)));
  if (is_max()) return cast(narrow_, element);
  if (!type_.is_float())
    return cast(narrow_, element) - cast(narrow_, zero_point_);  // So that padding adds nothing.
  const Expr real = reinterpret(type_, element);
  const Expr value = emulates_half_ ? Internal::float16_to_float32(real) : cast(narrow_, real);
  return kind_ == PoolKind::l2 ? value * value : value;
}

Expr Combiner::combine(const std::vector<Expr>& values) const {
  if (is_max() && narrow_.is_float()) return greatest_or_nan(values);
  Expr total = values[0];
  for (size_t i = 1; i < values.size(); ++i)
    total = is_max() ? max(total, values[i]) : plus(total, values[i]);
  return total;
}

Expr Combiner::widen(const Expr& total) const {
  return is_max() ? total : f64(total);
}

Expr Combiner::finish(const Expr& total, const Expr& divisor) const {
  const Type stored = type_ == Float(16) ? UInt(16) : type_;
  if (has_keys()) return reinterpret(stored, swap_key_and_bits(cast(Int(type_.bits()), total)));
  if (is_max()) return cast(stored, total);
  // LLVM would join two narrowings into one from f64, which is a library call for each lane.
  if (type_ == Float(16) && total.type() == Float(64)) return finish(f32(total), divisor);
  if (total.type() == Int(16)) return finish(i32(total), divisor);
  const Type type = total.type();
  const Expr count = type.bits() == 64 ? f64(divisor) : cast(type, i32(divisor));
  if (!type_.is_float()) {
    const Expr sum = total + cast(type, zero_point_) * count;
    if (type.is_float()) return cast(stored, rounded_wide_quotient(sum, count));
    return cast(stored,
                (type_.bits() == 8 ? rounded_small_quotient : rounded_quotient)(sum, count));
  }
  const Expr mean = strict(total, Internal::Call::strict_mul, cast(type, 1) / count);
  const Expr result = f32(kind_ == PoolKind::l2 ? sqrt(mean) : mean);
  if (!emulates_half_) return reinterpret(stored, cast(type_, result));
  // Halide's emulation turns NaN into infinity.
  return select(is_nan_bits(result), cast(stored, 0x7e00),
                reinterpret(stored, Internal::float32_to_float16(result)));
}

}  // namespace sylvite::gen
