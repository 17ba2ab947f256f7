#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// On AVX2, for a register of unsigned elements that are widened, mapped one by one, and brought
// back to their first width. They are widened in the order that the packs undo, so none crosses
// between the register's halves, which is slow. `zero` is a 0 that LLVM cannot see: it would
// otherwise turn a product of floats into a slower one of integers. It needs
// declare_instructions().
void widen_within_halves(const Lowering& lowering, const Halide::Expr& zero);

}  // namespace sylvite::gen
