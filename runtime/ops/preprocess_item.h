// What a preprocess kernel is told of each frame or region.
#pragma once

#include <array>
#include <cstdint>

namespace sylvite::detail {

// A CUDA launch takes its items by value, so that a graph may keep them, in at most 4 KiB.
constexpr int kMostItems = 48;

// Pairs are (across, down).
struct PreprocessItem {
  std::array<uint64_t, 3> planes;  // Where each has the region's corner, rounded down to even.
  std::array<int32_t, 3> pitches;
  std::array<int32_t, 2> from, to, taps;  // See ResizeAxis.
  std::array<int32_t, 2> corner;          // Of the resized image, in the item.
  std::array<uint8_t, 2> filter, bits;
  std::array<uint8_t, 2> phase;  // What that rounding took off.
};

}  // namespace sylvite::detail
