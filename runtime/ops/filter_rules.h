// The filters' options, checked and turned into taps and cells, for the library and for pipelines.
//
// A form is the arithmetic of a weighted sum:
//   smooth16  u8 by symmetric whole taps, whose sums fit 16 bits, and a division
//   smooth24  u8 by symmetric taps that total 256 each way
//   signed16  u8 to s16, by whole taps whose sums fit
//   real      f32, where that is sure to be near enough
//   wide      f64
#pragma once

#include <array>

#include "axes/taps_form.h"
#include "ops/descriptor.h"
#include "ops/filter_limits.h"

namespace sylvite::detail {

// Those that a weighted sum may have, beside its source's.
constexpr TypeSet kWeightedResults = {Type::s16, Type::f32};

constexpr Type derivative_type(Type source) {
  return source == Type::u8 ? Type::s16 : source == Type::f64 ? source : Type::f32;
}

struct WindowSide {
  int length = 1, anchor = 0;

  static WindowSide centred(int64_t length) {
    return {static_cast<int>(length), static_cast<int>(length / 2)};
  }
  WindowSide flipped() const { return {length, length - 1 - anchor}; }
};

struct SeparableTaps {
  WindowSide rows, columns;
  std::array<double, kMostSeparableTaps> down, across;
  TapsForm form = TapsForm::real;
  std::array<int, 3> division = {};  // See ShortDivision, in generators/ops/filters.h.
};

Status gaussian_taps(const char* op, Type source, const GaussianBlurOptions& options,
                     SeparableTaps& taps);
Status sobel_taps(const char* op, Type source, Type result, const SobelOptions& options,
                  SeparableTaps& taps);
Status scharr_taps(const char* op, Type source, Type result, const ScharrOptions& options,
                   SeparableTaps& taps);
Status given_taps(const Argument& row_taps, const Argument& column_taps, Type source, Type result,
                  SeparableTaps& taps);
// Whether a box of this size, which has been checked, is best taken as taps.
bool box_taps(Type source, const WindowSize& size, SeparableTaps& taps);

struct SquareTaps {
  int side = 3;
  std::array<double, 49> taps = {0, 1, 0, 1, -4, 1, 0, 1, 0};  // Row by row.
};

Status laplacian_taps(const char* op, int64_t size, SquareTaps& square);

Status check_rectangle(const char* op, Type source, const WindowSize& size);
Status check_median_size(const char* op, int64_t size);
// Whether a box's sum may pass 32 bits.
inline bool is_wide_box(Type source, const WindowSize& size) {
  return size_of(source) == 2 && size.rows * size.columns > 65536;
}
// The bits to invert, so that values order as unsigned ones do, and a greatest is a least.
inline int flips_for(Type source, bool is_greatest = false) {
  return (source == Type::s16 ? 0x8000 : 0) ^ (is_greatest ? -1 : 0);
}

struct CellList {
  WindowSide rows, columns;
  int count = 0;  // Of a least or a greatest, 0 for the whole rectangle.
  std::array<WindowCell, kMostCells> cells;
  std::array<double, kMostCells> taps;
  TapsForm form = TapsForm::real;
};

// Of any type that convolve() takes.
double tap_in(const ImageView& taps, int64_t x, int64_t y);
// `taps` has been checked.
Status real_cells(const Argument& taps, int64_t scale, Type source, Type result, CellList& list);
Status element_cells(const char* op, Type source, const ElementOptions& options, bool is_flipped,
                     CellList& list);
// What never wins.
double losing_value(Type source, bool is_greatest);

}  // namespace sylvite::detail
