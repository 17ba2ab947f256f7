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
  Halide::Expr replicate = {}, rounds_down = {};

  // Of the values that packed() returns, and so of what a plan stores.
  std::vector<Halide::Type> field_types() const;
};

struct Located {
  // Inside the source: the nearest pixel, or the first of the 2x2 that are blended.
  Halide::Expr x, y;
  Halide::Expr is_outside = {};  // Nearest: whether the sample takes the border value instead.
  // Bilinear: the position from that pixel. It is below 0 or above 1 as far as the sample hangs
  // over the source's edge.
  Halide::Expr across = {}, down = {};
};

Located locate(const Sampling& sampling, const Halide::Expr& x, const Halide::Expr& y);
// The same for bilinear, where the 2x2 are inside a source that is not huge. Elsewhere x or y is
// outside.
Located locate_inside(const Sampling& sampling, const Halide::Expr& x, const Halide::Expr& y);

// Whether a bilinear position is so far out that no tap has any weight.
Halide::Expr is_beyond_block(const Halide::Expr& position);

// The pixel's offset, modulo 2^32, or kOutside; and then for bilinear, the two positions.
std::vector<Halide::Expr> packed(const Sampling& sampling, const Located& located,
                                 const Halide::Expr& pixel_step, const Halide::Expr& row_step);
// For offsets that count pixels.
Located unpacked(const Sampling& sampling, const std::vector<Halide::Expr>& fields);

}  // namespace sylvite::gen
