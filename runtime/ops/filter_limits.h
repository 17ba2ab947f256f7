// What the filters' kernels and their wrappers must agree on.
#pragma once

#include <cstdint>

namespace sylvite::detail {

constexpr int kMostSeparableTaps = 255, kMostRectangleSide = 4095, kMostCellsSide = 31;
constexpr int kMostCells = kMostCellsSide * kMostCellsSide;
constexpr int kMostBins = 65536;

// The most pixels of a line, with its margins, that a rectangle's kernel holds. A CPU's
// holds as many of four channels, and so more of fewer.
constexpr int kMostLinePixels = 4864;
// A CPU's kernel needs rows of twice as many elements as a vector has bytes.
constexpr int kLeastVectorRow = 32;
// Past this, a least's own pass down the columns costs less than reading each row of each window.
constexpr int kMostRowsRead = 7;
// A box with no longer side may be taken as taps.
constexpr int kMostBoxTaps = 11;

// One of a window's cells. In a table, these come before any taps, which start on 8 bytes.
struct WindowCell {
  uint8_t row, column;
  uint8_t stands_for_four;  // Of a least or a greatest: for itself and the next three of its row.
  uint8_t spare = 0;
};

}  // namespace sylvite::detail
