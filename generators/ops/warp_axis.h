// From one f64 coordinate to a place along the source, whatever it holds and under any border.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

class WarpAxis {
 public:
  // Up to this extent, one addition splits a coordinate into its whole part and its fraction.
  static constexpr int kMostUsualSide = (1 << 19) - 8;

  // With `rounds`, it is for the nearest pixel. Without `huge`, the extent is at most that.
  WarpAxis(const Halide::Expr& coordinate, const Halide::Expr& extent, const Halide::Expr& border,
           bool rounds, bool huge);

  // Rounded down, and at most a few pixels outside.
  Halide::Expr whole() const { return whole_; }
  Halide::Expr fraction() const;  // An f32.
  // Whether a window that reaches this far finds only the border value.
  Halide::Expr misses(int reach) const;

  Halide::Expr nearest() const;
  // The first of the two pixels that bilinear blends, and the position from it, as Blend takes it.
  Halide::Expr pair() const;
  Halide::Expr position(Halide::Type type) const;

 private:
  Halide::Expr extent_, border_;
  Halide::Expr whole_, fraction_, is_nan_;  // The fraction is a u32, in units of 2^-32.
};

}  // namespace sylvite::gen
