// Lowering passes that round in fewer instructions than Halide takes.
#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Turns nearest_integer() of a vector of f32 into the one instruction that x86 and NEON have for
// it. It needs declare_instructions().
void round_by_instruction(const Lowering& lowering);

// On x86, adds the half and shifts, where the sum is known to fit. Halide would take six
// instructions to guard against an overflow.
void round_shifts_unchecked(const Lowering& lowering);

}  // namespace sylvite::gen
