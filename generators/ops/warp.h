// Sampling at coordinates that are worked out in f64: the warps, the ops that only move pixels (see
// detail::Motion), and those calls of remap that generators/ops/remap.h does not offer.
#pragma once

#include "generators/pipeline/image.h"
#include "sylvite/remap.h"

namespace sylvite::gen {

struct Sampler {
  Interpolation interpolation;     // nearest, which rounds a tie up, bilinear or bicubic.
  Expr border;                     // A sylvite::Border.
  std::vector<Expr> border_value;  // Of the source's type, for each of four channels.
  Expr is_signed = {};             // If it is defined: whether a u16 image really holds s16.
};

// Where each output pixel lies in the source. A NaN takes the border value.
struct Coordinates {
  using Values = std::vector<Expr>;

  std::vector<Image> guides;
  Values coefficients;
  std::function<Values(const Values& guides_and_coefficients)> formula;  // x and y, as f64.
  Expr keep_lines = Halide::Internal::const_false();  // Whether a row lies along a straight line.

  // The same numbers with no f64, as i64 with kFixedBits after the point.
  struct Fixed {
    Expr serves;
    Values coefficients;
    std::function<Values(const Values& guides_and_coefficients)> formula;
  };
  std::optional<Fixed> fixed = {};

  // Nearly the same numbers, in that form. After x and y comes whether they are sure to agree with
  // the f64 in so many bits after the point.
  struct Estimate {
    Expr serves;
    Values coefficients;
    std::function<Values(const Values& guides_and_coefficients, int bits)> formula;
  };
  std::optional<Estimate> estimate = {};
};

// A bound on the matrix's row that starts at entry `first`, over an output of `size`.
Expr reach_of(const Coordinates::Values& entries, int first, const Extent& size);

Image sample(const Image& src, const Coordinates& coordinates, const Sampler& how);

// `matrix` is nine f64 in row-major order.
Coordinates by_matrix(const Image& src, const Extent& size, const std::vector<Expr>& matrix,
                      const Expr& is_inverse, const Expr& is_perspective, const Expr& rounds_down);
// One of a map's values, as a coordinate for this interpolation.
Expr by_map(const Expr& value, Interpolation interpolation, const Expr& rounds_down);

}  // namespace sylvite::gen
