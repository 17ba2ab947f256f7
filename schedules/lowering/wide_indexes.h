#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Has every index that involves an argument's stride computed in 64 bits. A row always fits in 32.
// This stands in for Halide's large_buffers, which widens every index so early that interleaved and
// nested vectors are no longer seen to be dense. It must be the first pass.
void widen_strided_indexes(const Lowering& lowering);

}  // namespace sylvite::gen
