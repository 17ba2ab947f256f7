// Pooling: a combiner over each window. The forms differ only in what fills a vector's lanes, and
// in what neighbouring windows share. runtime/ops/pool_forms.cpp says when each may be used.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/pool/geometry.h"

namespace sylvite::gen {

enum class PoolForm {
  // Any window, on its own. Lanes hold:
  each,      // one element,
  channels,  // a pixel's channels,
  span,      // or the cells of a window's row, where there is one channel;
  plane,     // the same, where that row is a whole plane.
  // Windows of up to 3x3, a few rows of them at once, with this stride down. Lanes hold:
  pixels1,  // a pixel's channels,
  pixels2,
  single1,  // or one element.
  single2,
  // Windows 2 or 3 wide and high, at a stride of 2 along. Lanes hold one channel's outputs.
  pairs,
  // Down the columns into a tile, then across it. Lanes hold a row's elements, at a stride of:
  rows1,
  rows2,
  rows,  // any.
  // 3x3 windows that keep the size. Lanes hold consecutive elements, of whichever rows and planes.
  flat,
};

// A schedule's proposal. No integer result depends on it.
struct PoolBlocking {
  int lanes = 1;
  int rows = 1;           // Vectors of results worked on at once.
  int task_elements = 0;  // Of the source, where a task takes whole rows.
  int task_items = 0;     // Otherwise, the vectors that it takes, one for each thread.
  int tile_elements = 0;
};

// A stage whose first variable is the lane, and whose second, if `rows` is not 0, is unrolled.
struct LaneStage {
  Halide::Func func;
  int lanes = 1;
  int rows = 0;
};

// Of the forms that take a window at a time.
struct WindowStages {
  Halide::Var lane{"lane"}, row{"row"}, vector{"vector"}, x{"x"}, item{"item"}, task{"task"};

  LaneStage chain;   // Computed for each step of `totals`; undefined if rows share their work.
  LaneStage totals;  // (lane, row, vector, x, item, task)
  std::vector<LaneStage> merges;  // The same, down to one lane.
  Halide::RDom far;  // If defined, update 2 of `totals` takes further slices: along, deep.
  LaneStage results;
  Halide::Func output;  // (element, row), written by its update.
  struct {
    Halide::RVar lane, row, vector, x, item, task;
  } place;
};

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
  Halide::Func output;   // (element, row)
  Halide::RVar each_tile, each_task;
  int stored_elements = 0;  // Of any staged tile.
};

WindowStages pool_by_windows(const PoolArguments& in, PoolForm form, const PoolBlocking& blocking);
// `x` counts the rows of an item, `row` picks one of its paths, and `totals` is a vector of
// columns.
WindowStages pool_pairs(const PoolArguments& in, const PoolBlocking& blocking);
TileStages pool_by_rows(const PoolArguments& in, PoolForm form, const PoolBlocking& blocking);
TileStages pool_flat(const PoolArguments& in, const PoolBlocking& blocking);

}  // namespace sylvite::gen
