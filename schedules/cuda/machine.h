// What the schedules know of CUDA, and what they tell the generators of it.
#pragma once

#include <Halide.h>

#include "generators/pipeline/arithmetic.h"
#include "schedules/lowering/register_moves.h"

namespace sylvite::gen {

constexpr bool kIsCuda = true;
constexpr int kWarp = 32;

// On the host: what one of the hooks in runtime/cuda/halide_hooks.cpp answers.
inline Halide::Expr asked_of_card(const char* hook) {
  using namespace Halide::Internal;
  return Call::make(Halide::Int(32), hook,
                    {Variable::make(Halide::type_of<void*>(), "__user_context")}, Call::Extern);
}

// Halide has LLVM's PTX back end assume that there is no NaN, even in strict comparisons.
inline Arithmetic arithmetic_of(const Halide::Target&) {
  Arithmetic arithmetic{32, false, true};
  arithmetic.has_slow_f64 = true;  // A 64th of the rate, on a Jetson or a GeForce.
  arithmetic.card_has_slow_f64 = [] { return asked_of_card("sylvite_halide_f64_slowness") > 8; };
  return arithmetic;
}

// Those that every kernel takes.
inline void add_last_passes(const Lowering& lowering) {
  saturate_in_whole_registers(lowering.where_it_applies());
  convert_whole_registers(lowering.where_it_applies());
  move_before_narrow_stores(lowering.where_it_applies());
}

}  // namespace sylvite::gen
