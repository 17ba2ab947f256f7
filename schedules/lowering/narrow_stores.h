// LLVM stores the low bits of a float straight from the register that holds it. ptxas takes that
// for a conversion, and stores the float's value. A move between the two keeps the bits, and ptxas
// then removes it.
#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// On a GPU, puts that move before each store of integers that are narrower than some float whose
// bits the kernel reads.
void move_before_narrow_stores(const Lowering& lowering);

}  // namespace sylvite::gen
