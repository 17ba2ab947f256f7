// Small expressions that several definitions and loop nests need.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

// Like select(), but a real branch, for a condition that is the same in every lane or seldom true
// in any. A load that appears twice is hoisted out of it, so guard an unsafe one with only_if().
inline Halide::Expr branch(const Halide::Expr& condition, const Halide::Expr& chosen,
                           const Halide::Expr& otherwise) {
  using Halide::Internal::Call;
  return Call::make(chosen.type(), Call::if_then_else, {condition, chosen, otherwise},
                    Call::PureIntrinsic);
}

// A domain of one step or none, for an update that applies only under `condition`.
inline Halide::RDom only_if(const Halide::Expr& condition) {
  Halide::RDom once(0, 1, "once");
  once.where(condition);
  return once;
}

// A masked load, of which the lanes that fail `condition` hold anything.
inline Halide::Expr load_if(const Halide::Expr& condition, const Halide::Expr& load) {
  using Halide::Internal::Call;
  return Call::make(load.type(), Call::if_then_else, {condition, load}, Call::PureIntrinsic);
}

// An index into an argument that the algorithm itself keeps in bounds. Kernels check no buffer's
// extent, so Halide need not work out a tighter range, which is slow or beyond it.
inline Halide::Expr unchecked(const Halide::Expr& index) {
  return Halide::unsafe_promise_clamped(index, 0, INT32_MAX - 1);
}

inline Halide::Expr bits_of(const Halide::Expr& value) {
  return reinterpret(value.type().with_code(Halide::Type::Int), value);
}

// A float's bits without the sign. They order as magnitudes do, with NaN above infinity.
inline Halide::Expr magnitude_bits(const Halide::Expr& value) {
  const Halide::Type bits = value.type().with_code(Halide::Type::UInt);
  return reinterpret(bits, value) & (bits.max() >> 1);
}

inline Halide::Expr absolute(const Halide::Expr& real) {
  return reinterpret(real.type(), magnitude_bits(real));
}

inline Halide::Expr infinity_bits(Halide::Type type) {
  return type.bits() == 32 ? Halide::Expr(uint32_t{0x7f800000})
                           : Halide::Expr(uint64_t{0x7ff} << 52);
}

// By the bits, which no floating-point mode can assume away.
inline Halide::Expr is_nan_bits(const Halide::Expr& value) {
  return magnitude_bits(value) > infinity_bits(value.type());
}

inline Halide::Expr is_finite_bits(const Halide::Expr& value) {
  return magnitude_bits(value) < infinity_bits(value.type());
}

// One operation, such as Call::strict_sub, that is neither rearranged nor assumed to be finite.
inline Halide::Expr strict(const Halide::Expr& a, Halide::Internal::Call::IntrinsicOp operation,
                           const Halide::Expr& b) {
  using Halide::Internal::Call;
  return Call::make(a.type(), operation, {a, b}, Call::PureIntrinsic);
}

// Of floats. It is false for a NaN where Arithmetic::compares_nan says so, unlike Halide's strict
// `>=`, which is the negation of this.
inline Halide::Expr is_less(const Halide::Expr& a, const Halide::Expr& b) {
  using Halide::Internal::Call;
  return Call::make(Halide::Bool(), Call::strict_lt, {a, b}, Call::PureIntrinsic);
}

// A clamp that takes a NaN to `least`, where is_less() is false for one. Each choice is one
// instruction on x86, where a clamp that allows for NaN takes three.
inline Halide::Expr kept_between(const Halide::Expr& real, const Halide::Expr& least,
                                 const Halide::Expr& most) {
  const Halide::Expr capped = select(is_less(most, real), most, real);
  return select(is_less(least, capped), capped, least);
}

// For a count that is not negative. In u32, where the rounding cannot overflow.
inline Halide::Expr divided_up(const Halide::Expr& count, const Halide::Expr& divisor) {
  using Halide::ConciseCasts::u32;
  return Halide::cast<int>((u32(count) + u32(divisor) - 1) / u32(divisor));
}

// Where one of some near-equal shares of `count` starts.
inline Halide::Expr share_start(const Halide::Expr& index, const Halide::Expr& shares,
                                const Halide::Expr& count) {
  using Halide::ConciseCasts::u64;
  return Halide::cast<int>(u64(index) * u64(count) / u64(shares));
}

// The pixel that an element of a row belongs to, for 1 to 4 channels.
inline Halide::Expr pixel_of(const Halide::Expr& element, const Halide::Expr& channels) {
  using Halide::ConciseCasts::u32;
  if (Halide::Internal::is_const(channels)) return element / channels;
  return Halide::cast<int>(
      select(channels == 3, u32(element) / 3, u32(element) >> u32(channels) / 2));
}

// A division by one multiplication, which is exact while count * divisor is under 2^16.
inline Halide::Expr reciprocal_of(const Halide::Expr& divisor) {
  return 65536 / divisor + 1;
}

inline Halide::Expr small_quotient(const Halide::Expr& count, const Halide::Expr& reciprocal) {
  return (count * reciprocal) >> 16;
}

// The nearest whole f64, ties to even, for a magnitude under 2^51. A larger one stays large.
inline Halide::Expr rounded(const Halide::Expr& real) {
  using Halide::Internal::Call;
  const Halide::Expr shift(0x1.8p52);
  return strict(strict(real, Call::strict_add, shift), Call::strict_sub, shift);
}

// The nearest i32, ties to even, for a magnitude under 2^22 (f32) or 2^31 (f64). Adding a number
// whose last place is 1 does the rounding, with no instruction that SSE2 lacks.
inline Halide::Expr nearest_integer(const Halide::Expr& value) {
  const double shifter = value.type().bits() == 32 ? 0x1.8p23 : 0x1.8p52;
  const Halide::Expr shift = Halide::Internal::make_const(value.type(), shifter);
  const Halide::Type bits = value.type().with_code(Halide::Type::UInt);
  return cast(Halide::Int(32, bits.lanes()),
              reinterpret(bits, value + shift) - reinterpret(bits, shift));
}

}  // namespace sylvite::gen
