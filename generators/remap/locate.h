// From a map's coordinates to a place in the source that is safe to read, whatever they hold.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

// u8 positions are i16 with this many fractional bits, which holds -1 to 2.
constexpr int kPositionBits = 13;
// In place of the offset of a nearest sample that takes the border value.
constexpr int kOutside = -1;

struct Sampling {
  Halide::Type type;  // The source's.
  bool bilinear = false;
  bool huge = false;  // Whether an extent may pass 2^21 or be 0, or an offset pass 2^31.
  Halide::Expr width = {}, height = {};
  Halide::Expr pixel_step = {}, row_step = {};  // What each adds to an offset, modulo 2^32.
  Halide::Expr replicate = {}, rounds_down = {};

  // Of the values that locate() returns, and so of what a plan stores.
  std::vector<Halide::Type> field_types() const;
};

// Nearest: the pixel's offset, or kOutside.
// Bilinear: the offset of a 2x2 block inside the source, then the position along x and y from its
// first pixel. A position is below 0 or above 1 as far as the sample hangs over the source's edge.
std::vector<Halide::Expr> locate(const Sampling& sampling, const Halide::Expr& x,
                                 const Halide::Expr& y);

}  // namespace sylvite::gen
