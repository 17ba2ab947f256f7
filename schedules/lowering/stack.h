#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Keeps every MemoryType::Stack stage of constant size on the stack. Halide would move one of more
// than 16 KB to the heap.
void keep_large_stages_on_stack(const Lowering& lowering);

}  // namespace sylvite::gen
