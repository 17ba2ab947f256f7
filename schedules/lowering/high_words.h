#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Takes the high halves of 64-bit lanes as the odd 32-bit ones. That is one shuffle of two
// registers, where a shift and a narrowing of each are five instructions.
void shuffle_high_words(const Lowering& lowering);

}  // namespace sylvite::gen
