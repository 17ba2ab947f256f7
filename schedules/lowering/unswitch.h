#pragma once

#include <string>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Gives each arm of a branch() that is the same at every step a copy of the loops of this name.
// LLVM does that only within a budget, which a loop shares with those beside it.
void unswitch_loops(const Lowering& lowering, const std::string& loop);

}  // namespace sylvite::gen
