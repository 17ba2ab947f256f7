// Correlation with run-time taps, tile by tile. Channels are flattened into the row, so that a tap
// to the right is `channels` elements on.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/convolve/bordered.h"
#include "generators/convolve/division.h"

namespace sylvite::gen {

// The arithmetic. 16-bit sums wrap, and are right because the runtime knows their range.
enum class Form {
  full,
  full16,
  separable,  // Along rows, then down columns.
  separable16,
  mixed,  // Separable, with only the pass along rows in 16 bits.
  bytes,  // Full, with u8 input and s8 taps, four neighbours along a row at a time.
};

struct ConvolveArguments {
  BorderedSource source;
  Halide::Type result;
  Form form = Form::full;
  // (row + 1, column), with zeros above and below. Separable: column 0 holds the vertical taps,
  // and column 1 the horizontal ones. Bytes: (4 * row + column % 4, column / 4).
  Halide::Func taps;
  Halide::Expr across_start, start;  // What each pass adds, to undo or to make an offset.
  Halide::Expr total;                // Of the taps.
  Division division;
  // Separable, in the direct form: whether the pass along rows may add pairs of products of bytes.
  bool pairs_bytes = false;
  bool is_symmetric = false;  // Likewise: whether the vertical taps read the same upwards.

  bool is_separable() const { return form >= Form::separable && form <= Form::mixed; }
  Halide::Type across_type() const;
  Halide::Type sum_type() const;
};

// A schedule's proposal. No integer result depends on it.
struct ConvolveBlocking {
  int tile_width = 0;
  int tile_height = 0;
  int group_rows = 0;   // Output rows that share their loads; even, and a factor of tile_height.
  int copy_lanes = 0;   // See define_bordered().
  int store_lanes = 0;  // Elements summed side by side; a factor of tile_width.
  bool pairs_rows = false;   // Whether an instruction adds two neighbouring 16-bit products.
  bool signs_bytes = false;  // Whether a dot product needs both sides signed.
};

// Each has an update of its own, with a constant height. Any other takes the last update.
inline const std::vector<int> kTunedHeights = {3, 5, 7, 9};

// Coordinates count from a tile's corner. `tile` stands for (tile_x, tile_y).
struct ConvolveStages {
  Halide::Var element{"element"}, y{"y"}, row{"row"}, group{"group"};
  Halide::Var column{"column"}, tile_x{"tile_x"}, tile_y{"tile_y"};

  Bordered bordered;
  Halide::Func across;  // (element, y, tile): the pass along rows, if separable,
  Halide::Func passed;  // and the same values, to be stored.
  // Where an instruction adds `members` neighbouring products, their factors side by side: for two
  // rows (2 * element + y % 2, y / 2, tile), or for four columns (4 * element + column, y, tile).
  Halide::Func packed;
  int members = 1;
  Halide::Func column_sums;  // (element, row, group, column, tile), for floats in the last update.
  Halide::Func sums;         // (element, row, group, tile)
  std::vector<Halide::RDom> taps;  // For each update of `sums`: member, row or pair, column.
  Halide::Func scaled;             // (element, row, group, tile)
  Halide::Func output;             // (element, y), written by its update.
  struct {
    Halide::RVar row, lane, vector, group, tile_x, tile_y;
  } place;
};

ConvolveStages convolve(const ConvolveArguments& arguments, const ConvolveBlocking& blocking);

}  // namespace sylvite::gen
