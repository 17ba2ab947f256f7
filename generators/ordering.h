// The greater of two floats where a NaN wins, which no device's own max can be trusted to give.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

inline Halide::Expr greater_or_nan(const Halide::Expr& a, const Halide::Expr& b) {
  return select(strict_float(a == a), select(strict_float(a > b), a, b), a);
}

// Turns a float's bits, as a signed integer, into a key that orders as the floats do, with every
// NaN above infinity; and turns a key back. A NaN loses its sign, and -infinity is the least key.
inline Halide::Expr swap_key_and_bits(const Halide::Expr& value) {
  const Halide::Type type = value.type();
  const Halide::Type wrapping = Halide::UInt(type.bits());
  const uint64_t infinity = type.bits() == 16   ? 0x7c00
                            : type.bits() == 32 ? 0x7f800000
                                                : uint64_t{0x7ff} << 52;
  const Halide::Expr mirrored =
      Halide::Internal::make_const(wrapping, infinity) - cast(wrapping, value);
  return select(value < 0, cast(type, mirrored), value);
}

}  // namespace sylvite::gen
