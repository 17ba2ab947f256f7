// Integer convolution, tile by tile, in the narrowest arithmetic that is exact: in two passes where
// the taps are separable, and with several products to an instruction.
#pragma once

#include <vector>

#include "generators/fast_paths/convolve/arguments.h"

namespace sylvite::gen {

// A schedule's proposal. No result depends on it.
struct ConvolveBlocking : TileBlocking {
  bool pairs_rows = false;   // Whether an instruction adds two neighbouring 16-bit products.
  bool signs_bytes = false;  // Whether a dot product needs both sides signed.
};

// Coordinates count from a tile's corner. `tile` stands for (tile_x, tile_y).
struct ConvolveStages {
  Halide::Var element{"element"}, y{"y"}, row{"row"}, group{"group"};
  Halide::Var tile_x{"tile_x"}, tile_y{"tile_y"};

  Bordered bordered;
  Halide::Func across;  // (element, y, tile): the pass along rows, if separable,
  Halide::Func passed;  // and the same values, to be stored.
  // Where an instruction adds `members` neighbouring products, their factors side by side: for two
  // rows (2 * element + y % 2, y / 2, tile), or for four columns (4 * element + column, y, tile).
  Halide::Func packed;
  int members = 1;
  Halide::Func sums;               // (element, row, group, tile)
  std::vector<Halide::RDom> taps;  // For each update of `sums`: member, row or pair, column.
  Halide::Func scaled;             // (element, row, group, tile)
  Halide::Func output;             // (element, y), written by its update.
  struct {
    Halide::RVar row, lane, vector, group, tile_x, tile_y;
  } place;
};

ConvolveStages convolve_tiled(const ConvolveArguments& arguments, const ConvolveBlocking& blocking);

}  // namespace sylvite::gen
