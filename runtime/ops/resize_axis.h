// How one axis is resized. The runtime works it out from the shapes alone, for every device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "sylvite/remap.h"

namespace sylvite::detail {

// From `wide_linear` on, a filter widens with the ratio.
enum class ResizeFilter { nearest, floor, linear, cubic, wide_linear, wide_cubic, lanczos, area };

// How many pixels it reaches on each side before it widens.
constexpr int reach_of(ResizeFilter filter) {
  if (filter == ResizeFilter::lanczos) return 3;
  return filter == ResizeFilter::cubic || filter == ResizeFilter::wide_cubic ? 2 : 1;
}

constexpr int kLeastWeightBits = 14;

struct ResizeAxis {
  int from, to;
  ResizeFilter filter;
  int taps;  // No output has more. If it is 2 or less, no weight is negative.
  int bits;  // The fractional bits of a u8 image's weights, which then all fit an i16.
};

constexpr ResizeFilter filter_for(Interpolation interpolation, bool antialias) {
  using Filter = ResizeFilter;
  switch (interpolation) {
    case Interpolation::nearest: return Filter::nearest;
    case Interpolation::floor: return Filter::floor;
    case Interpolation::bilinear: return antialias ? Filter::wide_linear : Filter::linear;
    case Interpolation::bicubic: return antialias ? Filter::wide_cubic : Filter::cubic;
    case Interpolation::lanczos: return Filter::lanczos;
    default: return Filter::area;
  }
}

// Both sizes are 1 to 2^31-1.
constexpr ResizeAxis resize_axis(int64_t from, int64_t to, ResizeFilter filter) {
  // Where an output's centre is a pixel's, a filter that does not widen takes only that pixel.
  const bool is_centred = from % to == 0 && from / to % 2 == 1 && filter > ResizeFilter::floor &&
                          filter < ResizeFilter::wide_linear;
  if (from == to || from == 1 || is_centred) filter = ResizeFilter::nearest;
  const int64_t covered = filter >= ResizeFilter::wide_linear ? std::max(from, to) : to;
  int64_t taps = (covered * 2 * reach_of(filter) + to - 1) / to;
  if (filter <= ResizeFilter::floor) taps = 1;
  if (filter == ResizeFilter::area) {
    // Only where an f64 holds the ratio exactly is a pixel that is just touched sure to be left
    // out.
    const int64_t common = std::gcd(from, to), parts = to / common;
    const bool is_exact = (parts & (parts - 1)) == 0 && parts <= 1024;
    taps = is_exact ? (from / common + 2 * parts - 2) / parts : from / to + 2;
  }
  taps = std::max<int64_t>(std::min(taps, from), reach_of(filter) > 1 ? 3 : 1);
  const int doublings = taps <= 2 ? 0 : 63 - __builtin_clzll(covered / to);
  return {static_cast<int>(from), static_cast<int>(to), filter, static_cast<int>(taps),
          kLeastWeightBits + doublings};
}

// What a CPU's tiles have room for. A longer window is summed one element at a time.
constexpr int kMostRowsInWindow = 2048, kMostElementsInWindow = 1024, kMostWeightBits = 22;

constexpr bool fits_tiles(const ResizeAxis& across, const ResizeAxis& down, int64_t channels) {
  return down.taps <= kMostRowsInWindow && across.taps * channels <= kMostElementsInWindow &&
         std::max(across.bits, down.bits) <= kMostWeightBits;
}

// A table of weights is groups of this many outputs. A group has a word for each output's
// first pixel, then for each one's count, and then for each tap, or for u8 each pair of taps.
constexpr int kOutputsInGroup = 8;

constexpr int64_t table_words(const ResizeAxis& axis, bool has_pairs) {
  const int64_t groups = (int64_t{axis.to} + kOutputsInGroup - 1) / kOutputsInGroup;
  return groups * kOutputsInGroup * (2 + (has_pairs ? (axis.taps + 1) / 2 : axis.taps));
}

}  // namespace sylvite::detail
