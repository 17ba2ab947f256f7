// What a block of a fused pass keeps in shared memory.
#pragma once

#include "schedules/fused/code.h"
#include "schedules/fused/fusion.h"

namespace sylvite::gen {

// A schedule's proposal. No integer result depends on it.
struct TileShape {
  int width, height;
  int rows = 1;  // That a thread takes together, if its gathers let it.
  // Of each of those rows: 1, or 4 where there is no gather. Then the inputs and the outputs are
  // kept too, so that every step is aligned, however the images lie.
  int pixels = 1;
};

// The copies of an image's pixels, which count from the tile's corner.
struct SharedTile {
  Kept kept;
  std::vector<Array> copies;
  int pad;    // The margin on each side, in whole steps.
  int width;  // With both of those.

  Array at(size_t copy, const Expr& x, const Expr& y) const {
    return copies[copy].from(((y + kept.margin.y) * width + x + pad) * kept.stage.fixed_channels());
  }
};

struct SharedTiles {
  // `memory` names the block's shared memory.
  SharedTiles(const Fusion& fusion, const TileShape& shape, const std::string& memory = "");

  std::vector<SharedTile> stages;   // The inputs, and then each after those that it reads.
  std::vector<SharedTile> outputs;  // One for each that is stored, or none.
  int64_t bytes = 0;
};

}  // namespace sylvite::gen
