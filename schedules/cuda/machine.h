// What the schedules know of CUDA, and what they tell the generators of it.
#pragma once

#include <Halide.h>

#include "generators/pipeline/arithmetic.h"

namespace sylvite::gen {

constexpr bool kIsCuda = true;
constexpr int kWarp = 32;

// Halide has LLVM's PTX back end assume that there is no NaN, even in strict comparisons.
inline Arithmetic arithmetic_of(const Halide::Target&) {
  Arithmetic arithmetic{32, false, true};
  arithmetic.has_slow_f64 = true;  // A 64th of the rate, on a Jetson or a GeForce.
  return arithmetic;
}

}  // namespace sylvite::gen
