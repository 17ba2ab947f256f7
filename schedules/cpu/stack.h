#pragma once

#include <Halide.h>

namespace sylvite::gen {

// Keeps every MemoryType::Stack stage of constant size on the stack. Halide would move one of more
// than 16 KB to the heap.
void keep_large_stages_on_stack(Halide::Pipeline pipeline);

}  // namespace sylvite::gen
