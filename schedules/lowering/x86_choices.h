// Lowering passes for choices that x86 makes in one instruction, and that LLVM would rearrange.
#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// From AVX2 on, the lesser or the greater of two floats by is_less(). Where other work follows,
// LLVM would compare and blend. It needs declare_instructions().
void choose_floats_by_instruction(const Lowering& lowering);

// On AVX2, `value != 0` as a number is the lesser of the value and 1. LLVM would compare, and then
// add twice. `zero` is a 0 that it cannot see through.
void count_by_least(const Lowering& lowering, const Halide::Expr& zero);

}  // namespace sylvite::gen
