// What the schedules know of CUDA, and what they tell the generators of it.
#pragma once

#include <Halide.h>

#include "generators/pipeline/arithmetic.h"
#include "schedules/lowering/register_moves.h"

namespace sylvite::gen {

constexpr bool kIsCuda = true;
constexpr int kWarp = 32;

// Halide has LLVM's PTX back end assume that there is no NaN, even in strict comparisons.
inline Arithmetic arithmetic_of(const Halide::Target&) {
  Arithmetic arithmetic{32, false, true};
  arithmetic.has_slow_f64 = true;  // A 64th of the rate, on a Jetson or a GeForce.
  return arithmetic;
}

// Those that every kernel takes.
inline void add_last_passes(const Lowering& lowering) {
  saturate_in_whole_registers(lowering.where_it_applies());
  convert_whole_registers(lowering.where_it_applies());
  move_before_narrow_stores(lowering.where_it_applies());
}

}  // namespace sylvite::gen
