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

// Coordinates are then exact in f32, offsets fit an i32, and the output holds a whole step.
inline bool has_usual_sizes(const RemapCall& call) {
  constexpr int64_t kExactInFloat = 1 << 21;
  const int64_t width = call.src.width(), height = call.src.height();
  return std::min(width, height) >= 2 && std::max(width, height) <= kExactInFloat &&
         rows_of(call.src).stride * height <= kMaxExtent && call.output.width() >= 64 &&
         call.output.height() >= 4;
}

constexpr std::array<RemapPath, 1> kRemapPaths = {{{"remap/fixed_channels", has_usual_sizes}}};

}  // namespace sylvite::detail
