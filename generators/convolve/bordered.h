// A tile of the source with the halo that the taps reach, borders filled in.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

constexpr int kMaxTaps = 31;
constexpr int kMaxHalo = (kMaxTaps - 1) * 4;  // In elements.

struct Tile {
  Halide::Expr x, y;           // Where it starts.
  Halide::Expr width, height;  // Less than a whole tile's at the right and at the bottom.
};

struct BorderedSource {
  Halide::Func src;  // (element, y): a row's channels are interleaved along `element`.
  Halide::Expr width, height, channels;
  Halide::Expr taps_width, taps_height;
  Halide::Expr constant, replicate;  // With neither, it reflects.
  std::vector<Halide::Expr> value;   // f32, for each of four channels.

  Halide::Expr halo() const { return (taps_width - 1) * channels; }
  // Stored as they are, or else as i16 or f32. u16 is moved down by 32768 to fit.
  bool keeps_type = false;
  Halide::Expr staged(const Halide::Expr& element) const;
};

struct Bordered {
  Halide::Func func;  // (element, y, tile_x, tile_y), from the top left of the halo.
  // Where rows are copied, update 0 copies, and update 1 fills in what lies left and right.
  Halide::RDom copy;  // Lane, vector.
  Halide::RDom edge;
};

// With `copy_lanes`, rows are copied that many elements at a time, and the stage is written that
// far beyond each end. With 0, each element finds its own source.
Bordered define_bordered(const BorderedSource& source, const Tile& tile, int tile_width,
                         const std::vector<Halide::Var>& vars, int copy_lanes);

}  // namespace sylvite::gen
