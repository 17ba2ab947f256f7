// The kind of stage that changes an image's size: a weighted sum along one axis, and then along the
// other.
//
// Every device forms the same sums. A u8 image has weights of fixed point, and exact sums. Any
// other has f32 weights, whose products are added in order, in runs of kTapsInRun, and the runs in
// f64. An f32 window of equal values gives that value. The first pass is stored as the source's
// type.
#pragma once

#include <Halide.h>

#include <functional>
#include <vector>

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

using Halide::Expr;

constexpr int kTapsInRun = 32;
// A fine value is an i16 from 0 to 255, with this many fractional bits.
constexpr int kFineBits = 6;

struct Resample {
  // See detail::ResizeAxis.
  struct Axis {
    Expr from, to, filter, taps, bits;
  };
  // The consecutive pixels that one output reads, all of which are inside the source.
  struct Footprint {
    Expr first, count;
    Expr distance;  // An f64: from the output's centre to the first one's.
  };

  Axis across, down;
  Expr across_first;
  std::function<Footprint(const Axis&, const Expr& output)> locate;
  // An f64. An output's weights are then divided by their sum.
  std::function<Expr(const Axis&, const Footprint&, const Expr& tap)> weight;
};

// What becomes of a u8 image that is resampled to fine values. Each step may be left out.
struct Finishing {
  using Pixel = std::vector<Expr>;

  Expr is_yuv, makes_gray;
  std::function<Pixel(const Pixel&)> to_rgb;
  std::function<Expr(const Pixel&)> to_gray;
  // Which of the pixel's values an output channel takes, and the bits to store for that.
  std::function<Expr(const Expr& channel)> source_of;
  std::function<Expr(const Expr& fine, const Expr& channel)> stored;
  std::function<Expr(const Expr& channel)> padding;
};

}  // namespace sylvite::gen
