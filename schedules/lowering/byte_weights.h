#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// On x86, forms a sum of the bytes of each 32-bit word times constants, such as a pixel's grey, in
// two multiply-adds, and one of its halves in one. Halide would take each out, and widen it again.
void weigh_bytes_in_place(const Lowering& lowering);

}  // namespace sylvite::gen
