// The loops of a fused pass on CUDA.
#pragma once

#include "schedules/cuda/shared_tiles.h"

namespace sylvite::gen {

// A schedule's proposal. No integer result depends on it.
struct BlockShape {
  int threads;  // A power of two.
  // With no windows or gathers: the fewest steps for a thread, and the pixels in an aligned one.
  int steps, pixels;
  TileShape tile;  // With either.
};

// A pass with statistics leaves each block's totals in the kernel's buffer of this name, which
// holds kPartialBytes for each statistic.
constexpr const char* kPartialsBuffer = "partials";

void write_by_blocks(Code& code, const Fusion& fusion, const BlockShape& shape);

}  // namespace sylvite::gen
