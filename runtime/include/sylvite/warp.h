// remap() with a matrix in place of the maps. dst gives the size.
//
//   Types      u8, u16, s16, f32, f64; for nearest, any. dst has src's type and channels
//   Channels   1 to 4
//   Borders    all
//
// On CUDA, a warp is one launch on the context's stream, needs no scratch and does not wait.
#pragma once

#include <array>

#include "sylvite/remap.h"

namespace sylvite {

using MatrixRow = std::array<double, 3>;

// Each takes (x, y, 1) in the source to a place in the output, where a pixel's centre is whole.
struct AffineMatrix {
  constexpr AffineMatrix(const MatrixRow& x, const MatrixRow& y) : rows{x, y} {}

  std::array<MatrixRow, 2> rows;
};

struct PerspectiveMatrix {
  constexpr PerspectiveMatrix(const MatrixRow& x, const MatrixRow& y, const MatrixRow& w)
      : rows{x, y, w} {}

  std::array<MatrixRow, 3> rows;
};

struct WarpOptions {
  bool inverse = false;  // Whether the matrix goes from the output to the source instead.
  Interpolation interpolation = Interpolation::bilinear;  // Here nearest rounds a tie up.
  Border border = Border::constant;
  BorderValue border_value = 0;
};

// A matrix that is singular or not finite is refused.
Status warp_affine(const ImageView& src, const AffineMatrix& matrix, const MutableImageView& dst,
                   const WarpOptions& options = {}, const Context& context = {});
// What lies at or past the horizon takes the border value, under any border.
Status warp_perspective(const ImageView& src, const PerspectiveMatrix& matrix,
                        const MutableImageView& dst, const WarpOptions& options = {},
                        const Context& context = {});

}  // namespace sylvite
