// The ops whose every element is a formula of the same element of their operands.
#pragma once

#include <map>
#include <string>

#include "generators/pipeline/expressions.h"
#include "generators/pipeline/image.h"

namespace sylvite::gen {

// Four f64, none of them NaN for an integer image, as the other operand of an exact op on `a`. For
// integers they are rounded to whole ones of a wider type, and so may lie outside the range of `a`.
inline Image exact_operand(const std::vector<Expr>& numbers, const Image& a) {
  const Type wide = Halide::Int(2 * a.type().bits());
  const Expr far(std::ldexp(2.0, a.type().bits()));  // Any result saturates before this.
  std::vector<Expr> converted;
  for (const Expr& number : numbers) {
    converted.push_back(a.type().is_float()
                            ? cast(a.type(), number)
                            : cast(wide, nearest_integer(clamp(number, -far, far))));
  }
  return uniform(converted, a);
}

inline Image abs_diff(const Image& a, const Image& b) {
  const auto formula = [type = a.type()](const std::vector<Expr>& v) {
    if (type.is_float()) return reinterpret(type, magnitude_bits(v[0] - v[1]));
    return saturating_cast(type, absd(cast(v[1].type(), v[0]), v[1]));
  };
  return pointwise({a, b}, {formula});
}

// `b` is an image of the type of `a`, or an exact_operand().
using BinaryOp = Image (*)(const Image& a, const Image& b);

// By the names in generators/variants.cmake.
inline const std::map<std::string, BinaryOp> kBinaryOps = {{"abs_diff", abs_diff}};

}  // namespace sylvite::gen
