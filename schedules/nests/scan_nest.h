// Integral images, tile by tile. A tile's own integral is formed in narrow arithmetic, and what
// lies above it and to its left is then read from the output, which is all the scratch there is.
//
// Bands of rows are independent once the row above each is known. So first each band's last row
// gets that band's own totals, and then those rows are added up.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/pipeline/scan.h"

namespace sylvite::gen {

struct ScanArguments : Scan {
  Halide::ImageParam written;  // The output again, for the stage that reads it ahead of its stores.
  Halide::Expr band_rows;      // At most 32768, unless that is the whole height.
};

// A schedule's proposal. No integer result depends on it.
struct ScanBlocking {
  int tile_width = 1;  // A power of `radix`.
  int tile_height = 1;
  int radix = 2;
  // The 16-bit lanes within which a shuffle is cheap, or 0 if any is. Pieces need a radix of 2.
  int piece_lanes = 0;
};

// One pass over tiles. Its stages are (x, y, segment, step, band), from a tile's corner.
struct ScanPass {
  Halide::Func columns;  // Sums down each column; of the whole band, in the pass for last rows.
  std::vector<Halide::Func> levels;  // The steps of the scan along each row.
  int rows = 1;
  int update = 0;  // Of the output.
  Halide::RVar x, y, segment, step, band;
};

struct ScanStages {
  Halide::Var x{"x"}, y{"y"}, segment{"segment"}, step{"step"}, band{"band"};

  Halide::RDom border;  // Update 0 writes the zeros: place, side.
  ScanPass last_rows;
  // Update 2 adds up the bands' last rows.
  ScanPass other_rows;
  Halide::Func output;  // (x, y)
};

ScanStages scan_by_tiles(const ScanArguments& arguments, const ScanBlocking& blocking);

}  // namespace sylvite::gen
