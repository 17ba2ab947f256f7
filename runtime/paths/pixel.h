// The axis of the kernels that are built for one number of channels.
#pragma once

#include <cstdint>

#include "axes/pixel.h"

namespace sylvite::detail {

// 0 for any.
constexpr int channels_of(Pixel pixel) {
  return pixel == Pixel::c1   ? 1
         : pixel == Pixel::c2 ? 2
         : pixel == Pixel::c3 ? 3
         : pixel == Pixel::c4 ? 4
                              : 0;
}

constexpr Pixel pixel_with(int64_t channels) {
  return channels == 1   ? Pixel::c1
         : channels == 2 ? Pixel::c2
         : channels == 3 ? Pixel::c3
                         : Pixel::c4;
}

}  // namespace sylvite::detail
