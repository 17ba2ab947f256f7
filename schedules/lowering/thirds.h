#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Works out each vector of three-channel pixels as three that are a power of two wide. LLVM takes
// any other vector apart, lane by lane, where it outlives a branch or is hoisted from a loop.
void split_in_thirds(const Lowering& lowering);

}  // namespace sylvite::gen
