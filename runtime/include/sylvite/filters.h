// Blurs, derivatives and other filters over a window, which is anchored as convolve()'s is.
//
//   Types      u8, u16, s16, f32, f64
//   Channels   1 to 4
//   Borders    all
//
// dst has the size and channels of src, and must not overlap it. Integer results are the same bits
// on every device. On CUDA each op goes on the context's stream, and does not wait.
#pragma once

#include <type_traits>

#include "sylvite/border.h"
#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

// One value for both axes, or one for each.
template <class T>
struct RowsAndColumns {
  template <class Both, class = std::enable_if_t<std::is_convertible_v<Both, T>>>
  constexpr RowsAndColumns(Both both) : rows(both), columns(both) {}
  constexpr RowsAndColumns(T rows, T columns) : rows(rows), columns(columns) {}

  T rows, columns;
};

using WindowSize = RowsAndColumns<Integer>;

struct GaussianBlurOptions {
  WindowSize size = 0;               // Odd, up to 255. With 0, it follows from sigma.
  RowsAndColumns<double> sigma = 0;  // With 0, it follows from size.
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

// Within 1. For u8, up to 31x31, it gives OpenCV's bits.
Status gaussian_blur(const ImageView& src, const MutableImageView& dst,
                     const GaussianBlurOptions& options, const Context& context = {});

struct BoxBlurOptions {
  WindowSize size = 0;  // 1 to 4095, or for f64 to 2047.
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

// The window's mean, which for integers is exact.
Status box_blur(const ImageView& src, const MutableImageView& dst, const BoxBlurOptions& options,
                const Context& context = {});

// The derivatives have OpenCV's taps, unscaled. dst is s16, f32 or of the source's type.

struct SobelOptions {
  Integer dx = 0, dy = 0;  // Each order is less than the size, and they are not both 0.
  Integer size = 3;        // 3, 5 or 7.
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

struct ScharrOptions {
  Integer dx = 0, dy = 0;  // One is 1, and the other 0.
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

struct LaplacianOptions {
  Integer size = 1;  // 1 for the four neighbours less four times the pixel; or 3, 5 or 7.
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

Status sobel(const ImageView& src, const MutableImageView& dst, const SobelOptions& options,
             const Context& context = {});
Status scharr(const ImageView& src, const MutableImageView& dst, const ScharrOptions& options,
              const Context& context = {});
// From a size of 3, the sum of sobel()'s two second derivatives.
Status laplacian(const ImageView& src, const MutableImageView& dst,
                 const LaplacianOptions& options = {}, const Context& context = {});

struct ConvolveSeparableOptions {
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

// Correlates each row with `row_taps`, and each column with `column_taps`; within 1. Each is one
// row or one column of 1 to 255 f32 or f64, in host memory. dst is s16, f32 or of the source's
// type.
Status convolve_separable(const ImageView& src, const ImageView& row_taps,
                          const ImageView& column_taps, const MutableImageView& dst,
                          const ConvolveSeparableOptions& options = {},
                          const Context& context = {});

struct MedianBlurOptions {
  Integer size = 3;  // 3 or 5.
};

// The border is replicated. A window with a NaN gives NaN.
Status median_blur(const ImageView& src, const MutableImageView& dst,
                   const MedianBlurOptions& options = {}, const Context& context = {});

struct AdaptiveThresholdOptions {
  WindowSize size = 0;  // 1 to 4095, or for f64 to 2047.
  double offset = 0;
  bool inverted = false;
};

// dst is u8: 255 where src > box_blur(src) - offset, with a replicated border, and elsewhere 0. But
// for u8, it keeps the means in an image: on a CPU one that it allocates, and on CUDA in scratch.
Status adaptive_threshold(const ImageView& src, const MutableImageView& dst,
                          const AdaptiveThresholdOptions& options, const Context& context = {});

}  // namespace sylvite
