// Where the stages of a tile go on CUDA: staged inputs in shared memory, and sums in registers. A
// block has a thread for each element of each group of rows, all along its first dimension.
#pragma once

#include "schedules/nests/tile_nest.h"

namespace sylvite::gen {

// `func` is (element, y, tile...). `block` is the loop over tiles, outside the threads.
void share_in_block(Halide::Func& func, const Halide::LoopLevel& block, const Expr& width,
                    const Expr& height, const TileBlocking& blocking);

}  // namespace sylvite::gen
