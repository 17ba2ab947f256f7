// From one coordinate to a place along the source, whatever it holds and under any border.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

// A coordinate is an f64, or an i64 with this many bits after the point and a magnitude under 2^18.
// Both give the same place, to the first 24 bits of its fraction.
constexpr int kFixedBits = 44;

// A coordinate as a whole number of pixels and a fraction.
struct SplitCoordinate {
  // Up to this extent, one addition does that. A coordinate beyond it, or a NaN, is still outside.
  static constexpr int kMostUsualSide = (1 << 19) - 8;

  // With `rounds`, it is for the nearest pixel.
  static SplitCoordinate of(const Halide::Expr& coordinate, bool rounds);

  // The fraction as a real, and as Blend takes it, for values of this type.
  Halide::Expr real_fraction(Halide::Type type) const;
  Halide::Expr position(Halide::Type type) const;

  Halide::Expr whole;     // Rounded down.
  Halide::Expr fraction;  // A u32, in units of 2^-32.
};

class WarpAxis {
 public:
  // Without `huge`, the extent is at most kMostUsualSide.
  WarpAxis(const Halide::Expr& coordinate, const Halide::Expr& extent, const Halide::Expr& border,
           bool rounds, bool huge);

  // Rounded down, and at most a few pixels outside.
  Halide::Expr whole() const { return at_.whole; }
  Halide::Expr fraction(Halide::Type type) const { return at_.real_fraction(type); }
  // Whether a window that reaches this far finds only the border value.
  Halide::Expr misses(int reach) const;

  Halide::Expr nearest() const;
  // The first of the two pixels that bilinear blends, and the position from it, as Blend takes it.
  Halide::Expr pair() const;
  Halide::Expr position(Halide::Type type) const;

 private:
  Halide::Expr extent_, border_, is_nan_;
  SplitCoordinate at_;
};

}  // namespace sylvite::gen
