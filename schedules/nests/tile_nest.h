// The loops of a stencil whose window is an argument, and of the pointwise stages on either side of
// it, a tile at a time. Its input is staged with a halo, and summed a block of rows at a time,
// which share their loads.
#pragma once

#include <vector>

#include "generators/tiling/bordered.h"

namespace sylvite::gen {

struct StagedInput {
  Bordered bordered;
  Expr width, height;                   // In this call,
  int most_width = 0, most_height = 0;  // and in any.
  std::vector<Halide::ImageParam> streams;
};

struct StencilSums {
  struct Update {
    Halide::RDom taps;  // Row, column.
    bool has_constant_height = false, has_constant_width = false;
  };

  Halide::Func sums;  // (element, row, group, tile)
  std::vector<Update> updates;
  // (element, row, group, column, tile). If it is defined, the last update adds these up.
  Halide::Func column_sums;
};

// Coordinates count from a tile's corner.
struct ChainStages {
  Halide::Var element{"element"}, y{"y"}, row{"row"}, group{"group"}, column{"column"};
  Halide::Var tile{"tile"};

  StagedInput staged;  // (element, y, tile)
  StencilSums stencil;
  // (element, row, group, tile). They are safe to work out past the end of a row, and so by whole
  // vectors.
  Halide::Func results;
  Halide::Func output;  // Written by its update.
  struct {
    Halide::RVar row, lane, vector, group, tile;
  } place;
};

// The output is the whole image, (element, y).
ChainStages store_by_tiles(const Image& image, const TileBlocking& blocking);

}  // namespace sylvite::gen
