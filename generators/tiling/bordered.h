// A tile of an image with the halo that a window reaches, borders filled in.
#pragma once

#include <functional>
#include <vector>

#include "generators/pipeline/image.h"

namespace sylvite::gen {

constexpr int kMaxHalo = (kMaxWindowSide - 1) * 4;  // Of one window, in elements.

struct Tile {
  Expr x, y;           // Where it starts. `x` counts elements.
  Expr width, height;  // Less than a whole tile's at the right and at the bottom.
};

struct BorderedSource {
  // The value to stage for an element inside the image, and for an f32 of the border's.
  std::function<Expr(const Expr& element, const Expr& y)> at;
  std::function<Expr(const Expr& value)> outside;
  Extent extent;
  Window window;
  BorderRule border;
  Expr rows = {};  // If defined, rows are copied only up to this one.

  Expr halo() const { return (window.width - 1) * extent.channels; }
  int most_halo() const { return (window.most_side - 1) * 4; }
};

struct Bordered {
  Halide::Func func;  // (element, y, tile...), from the top left of the halo.
  // Where rows are copied, update 0 copies, and update 1 fills in what lies left and right.
  Halide::RDom copy;  // Lane, vector.
  Halide::RDom edge;
};

// With `copy_lanes`, rows are copied that many elements at a time, and the stage is written that
// far beyond each end. With 0, each element finds its own source.
Bordered define_bordered(const BorderedSource& source, const Tile& tile, int tile_width,
                         const std::vector<Halide::Var>& vars, int copy_lanes);

// How a schedule cuts an image into tiles. No integer result depends on it.
struct TileBlocking {
  int width = 0;  // In elements.
  int height = 0;
  int group_rows = 0;   // Output rows that share their loads; a factor of `height`.
  int copy_lanes = 0;   // See define_bordered().
  int store_lanes = 0;  // Elements summed side by side.
};

// Windows of these heights have an update of their own, whose rows can be unrolled.
inline const std::vector<int> kUnrolledHeights = {3, 5, 7, 9};

}  // namespace sylvite::gen
