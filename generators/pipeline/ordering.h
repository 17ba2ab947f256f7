// The greatest of some floats where a NaN wins, which no device's own max can be trusted to give.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

// Of two or three. x86's own max keeps a NaN in last place, and one comparison finds the others.
inline Halide::Expr greatest_or_nan(const std::vector<Halide::Expr>& values) {
  Halide::Expr greatest = values[0];
  Halide::Expr ordered = Halide::Internal::const_true();
  for (size_t i = 1; i < values.size(); ++i) {
    greatest = select(strict_float(greatest > values[i]), greatest, values[i]);
    ordered = ordered && strict_float(values[i - 1] == values[i - 1]);
  }
  const Halide::Type bits = Halide::UInt(greatest.type().bits());
  return reinterpret(greatest.type(), select(ordered, reinterpret(bits, greatest), bits.max()));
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
