// Where the stages of a tile go on x86 and NEON: staged inputs on the stack, and sums in registers.
#pragma once

#include "schedules/lowering/lowering.h"
#include "schedules/nests/tile_nest.h"

namespace sylvite::gen {

constexpr int kTileUnit = 64;  // Elements. Every vector or block of them divides it.
constexpr int kGroupRows = 4;

// `vectors` of `sum` go side by side, or with 0 as many as suit the registers.
TileBlocking tile_blocking(int width, int height, Type sum, int vectors,
                           const Halide::Target& target);

// Keeps `func`, which is (element, y, tile...), on the stack with room for this much of one tile.
void store_for_tile(Halide::Func& func, int width, int height);
void place_bordered(Bordered& bordered, const Halide::LoopLevel& level, int width, int height);
// Places every stage but the output, and vectorizes that. `tile` is the loop over tiles.
void place_chain(ChainStages& stages, const Halide::LoopLevel& tile, const TileBlocking& blocking,
                 const Lowering& lowering);

}  // namespace sylvite::gen
