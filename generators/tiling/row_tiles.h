// The loops of a stencil with strides on a CPU, for small pixels or windows that overlap much, and
// whose rows fit a tile. Neighbouring windows share the totals of their columns.
#pragma once

#include <vector>

#include "generators/tiling/window_walk.h"

namespace sylvite::gen {

// Of the forms that stage a tile. Each stage is written by updates whose first RVar is the lane.
struct TileStages {
  Halide::Var element{"element"}, tile{"tile"}, task{"task"};

  Halide::Func edges;  // (element) of a plane, if the form needs it.
  // (element, tile, task). Each of `column` is computed for each vector of the update that has its
  // index. A further update, if any, fills in padding by elements.
  Halide::Func columns;
  std::vector<LaneStage> column;
  LaneStage across;      // Computed for each vector of `windows`.
  Halide::Func windows;  // (element, tile, task), if the form needs it.
  Halide::Func picked;   // The same, of only those that are outputs.
  Halide::Func output;   // (element, row)
  Halide::RVar each_tile, each_task;
  int stored_elements = 0;  // Of any staged tile.
};

// Down the columns into a tile, and then across it. Lanes hold a row's elements. `stride`, along a
// row, is 0 for any, or 1 or 2 for a fast path.
TileStages walk_by_row_tiles(const WindowArguments& in, const WindowBlocking& blocking, int stride);

}  // namespace sylvite::gen
