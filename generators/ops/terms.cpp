#include "generators/ops/terms.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

using namespace Halide;
using ConciseCasts::f64;
using Operands = const std::vector<Expr>&;

Image magnitude(const Image& src) {
  if (src.type().is_uint()) return src;
  const auto formula = [](Operands v) {
    // Not abs(), which Halide would narrow from f64 to an f32 difference that can overflow.
    return v[0].type().is_float() ? reinterpret(v[0].type(), magnitude_bits(v[0])) : abs(v[0]);
  };
  return pointwise({src}, {formula}, ValueRange{0, src.range().magnitude()});
}

// Strict, or in a pipeline an image less itself would be 0 even where it is NaN.
Image difference(const Image& a, const Image& b) {
  const auto formula = [](Operands v) {
    return v[0].type().is_float() ? strict(f64(v[0]), Internal::Call::strict_sub, f64(v[1]))
                                  : absd(v[0], v[1]);
  };
  return pointwise({a, b}, {formula});
}

Image square(const Image& src) {
  const bool is_whole =
      src.type() == UInt(8) || (src.type() == UInt(16) && src.arithmetic().has_slow_f64);
  const auto formula = [=](Operands v) {
    return is_whole ? widening_mul(v[0], v[0]) : f64(v[0]) * f64(v[0]);
  };
  return pointwise({src}, {formula}, ValueRange{0, std::pow(src.range().magnitude(), 2)});
}

Image non_zero(const Image& src) {
  const auto formula = [](Operands v) {
    const Type bits = UInt(v[0].type().bits());
    // A float is tested by its bits without the sign, which no floating-point mode can flush.
    return cast(bits, v[0].type().is_float() ? (reinterpret(bits, v[0]) << 1) != 0 : v[0] != 0);
  };
  return pointwise({src}, {formula}, ValueRange{0, 1});
}

}  // namespace sylvite::gen
