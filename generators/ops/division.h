// Exact division of a sum by a run-time scale, without a divide. runtime/ops/convolve_taps.cpp
// works out the constants, and when each method holds.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

struct Division {
  Halide::Expr scale;
  Halide::Expr nearest;   // Ties to even; otherwise toward zero.
  Halide::Expr in_float;  // Whether the sums that matter are small enough for f32.
  Halide::Expr by_shift;  // To nearest, by a power of two, half of which cannot make a sum wrap.
  Halide::Expr inverse;   // The least f32 that is not under 1 / scale.
  Halide::Expr grid;      // An f32 whose last place is what quotients are first rounded to.
  Halide::Expr multiplier, shift;  // n / scale is the high half of a product, shifted.
  Halide::Expr is_unsigned;        // Whether a 16-bit sum's top bit is not a sign.
  bool may_saturate = true;
};

// `sum` is i16, i32 or f32. An integer result saturates.
Halide::Expr divide(const Halide::Expr& sum, const Division& division, Halide::Type result);

// The same for an integer result, before it saturates, in the type of the sum.
Halide::Expr unsaturated_quotient(const Halide::Expr& sum, const Division& division,
                                  Halide::Type result);

}  // namespace sylvite::gen
