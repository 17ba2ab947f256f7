// What the filters' kernels and their wrappers must agree on.
#pragma once

#include <cstdint>

namespace sylvite::detail {

constexpr int kMostSeparableTaps = 255, kMostRectangleSide = 4095, kMostCellsSide = 31;
constexpr int kMostCells = kMostCellsSide * kMostCellsSide;
constexpr int kMostBins = 65536;

// A line of f64 takes the same memory as one of f32.
constexpr int most_rectangle_side(int element_bytes) {
  return element_bytes == 8 ? kMostRectangleSide / 2 : kMostRectangleSide;
}
// The most pixels of a line, with its margins, that a rectangle's kernel holds. A CPU's
// holds as many of four channels, and so more of fewer.
constexpr int most_line_pixels(int most_side) {
  return (most_side + 1) / 16 * 19;
}
// Whether a CPU's line holds a whole row, with its margins. The pass along it can then work in
// place.
constexpr bool fits_cpu_line(int64_t width, int window, int64_t channels, int element_bytes) {
  const int64_t elements = int64_t{4} * most_line_pixels(most_rectangle_side(element_bytes));
  return width + window - 1 <= elements / channels;
}
// A CPU's kernel needs rows of twice as many elements as a vector has bytes.
constexpr int kLeastVectorRow = 32;
// Past this, a least's own pass down the columns costs less than reading each row of each window.
constexpr int kMostRowsRead = 7;
// On CUDA, up to so many taps along each side are arguments of the launch, and stay in host memory.
constexpr int kMostTapsByValue = 31;
// On CUDA, a least or a sum of integers with no longer side is one launch, by tiles.
constexpr int kMostTiledSide = 255;
// A box with no longer side may be taken as taps.
constexpr int kMostBoxTaps = 11;

// Whether an erosion by an element keeps the least of each four cells. Those of f64 would not fit.
constexpr bool joins_fours(int element_bytes) {
  return element_bytes < 8;
}

// One of a window's cells. In a table, these come before any taps, which start on 8 bytes.
struct WindowCell {
  uint8_t row, column;
  uint8_t stands_for_four;  // Of a least or a greatest: for itself and the next three of its row.
  uint8_t spare = 0;
};

}  // namespace sylvite::detail
