#pragma once

#include <algorithm>
#include <array>

#include "core/launch.h"
#include "paths/paths.h"

namespace sylvite::detail {

struct RemapCall {
  const ImageView& src;
  const ImageView& output;  // Or any view of its size.
};

struct RemapPath {
  const char* name;
  bool (*serves)(const RemapCall&);
};

// A CPU's fast kernels take whole steps of this many pixels.
constexpr int kRemapStep = 64;

// A CPU joins rows that are shorter than a step, or whose last step would add a quarter to the
// work.
constexpr bool is_worth_joining(int64_t width) {
  const int64_t stepped = (width + kRemapStep - 1) / kRemapStep * kRemapStep;
  return width < kRemapStep || 4 * stepped > 5 * width;
}

// Coordinates are then exact in f32, and offsets fit an i32.
inline bool has_usual_sizes(const RemapCall& call) {
  constexpr int64_t kExactInFloat = 1 << 21;
  const int64_t width = call.src.width(), height = call.src.height();
  const bool fills_tile = call.output.height() >= 4;
  return std::min(width, height) >= 2 && std::max(width, height) <= kExactInFloat &&
         rows_of(call.src).stride * height <= kMaxExtent &&
         (fills_tile || !call.src.device().is_cuda());
}

constexpr std::array<RemapPath, 1> kRemapPaths = {{{"remap/fixed_channels", has_usual_sizes}}};

}  // namespace sylvite::detail
