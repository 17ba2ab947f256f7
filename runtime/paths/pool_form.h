// How one of pooling's kernels is formulated. generators/fast_paths/pool/forms.h has the details.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <optional>

namespace sylvite::detail {

enum class PoolLoops {
  definition,
  by_channels,
  spaced_windows,
  wide_windows,  // On CUDA, threads share a window.
  whole_planes,  // A window's one row is the whole plane.
  small_windows,
  unaligned_small_windows,  // The same on CUDA, with an element to a thread in place of four.
  larger_windows,           // On CUDA, others whose totals are narrow.
  sliding_windows,          // Of those, ones at stride 1, whose columns a block shares.
  pairs,
  row_tiles,
  small_planes,
};

// A block of sliding windows, and the rows of outputs that each of its threads takes.
constexpr int kSlidingThreads = 256, kSlidingRows = 4;
// Channels that are a multiple of this are taken so many at a time, which is 16 or 32 bytes.
constexpr int sliding_channels(int element_bytes) {
  return element_bytes == 4 ? 8 : 16;
}

// What is a constant in a kernel. Each array is for x, y and z, and a count of 0 is not fixed.
struct FixedWindows {
  std::array<int, 3> window, stride, pad;
  int channels = 0, width = 0, height = 0;

  int64_t cells() const { return int64_t{window[0]} * window[1] * window[2]; }
};

// From two or three values, outermost first.
template <class Values = std::initializer_list<int>>
std::array<int, 3> innermost_first(const Values& values, int without_depth) {
  std::array<int, 3> axes = {0, 0, without_depth};
  std::copy(std::rbegin(values), std::rend(values), axes.begin());
  return axes;
}

struct PoolForm {
  PoolLoops loops = PoolLoops::definition;
  int stride = 0;        // Down, for small windows, and otherwise along. 0 is any.
  bool is_deep = false;  // Whether it is made for windows of several slices.
  std::optional<FixedWindows> fixed = {};
};

}  // namespace sylvite::detail
