// Looks values up in tables that are held in registers.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// From AVX2 on: each 16 bytes of a register are the table for the same 16 of the indexes. An index
// with its top bit set gives 0.
Expr shuffled_in_lanes(const Expr& bytes, const Expr& indexes);

// The entries of a table of 256, for a vector of u8. `entries` loads some, from the first given. It
// returns nothing where the machine has no instruction for that.
Expr looked_up_in_registers(Code& code, const Halide::Target& target, const Expr& indexes,
                            const std::function<Expr(int first, int count)>& entries);

}  // namespace sylvite::gen
