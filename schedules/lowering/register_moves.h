// On a GPU, a move from one register to another hides a value from LLVM, and ptxas then removes it.
#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Integers of up to 32 bits, after such a move.
Halide::Expr moved(const Halide::Expr& value);

// LLVM stores the low bits of a float straight from the register that holds it. ptxas takes that
// for a conversion, and stores the float's value. This puts a move before each store of integers
// that are narrower than some float whose bits the kernel reads.
void move_before_narrow_stores(const Lowering& lowering);

// Has 8 and 16 bits become f32 by way of 32, which takes a quarter of the time from Ampere on.
void convert_whole_registers(const Lowering& lowering);

// Has saturating sums and rounding products of 16 bits worked out in 32, which is all that a GPU
// has. LLVM would find each overflow by the signs.
void saturate_in_whole_registers(const Lowering& lowering);

}  // namespace sylvite::gen
