// What the fast paths of flip, transpose, rotate and pad ask of a call.
#pragma once

namespace sylvite::detail {

constexpr int kMostMarginPixels = 4096;  // Left and right together, unless the border is constant.

// A three-channel pixel moves in the room of four.
constexpr int moved_bytes(int pixel_bytes) {
  return pixel_bytes % 3 == 0 ? pixel_bytes / 3 * 4 : pixel_bytes;
}

// The pixels that fill a cache line so. A reversed row has at least as many, and so has each side
// of a transposed image.
constexpr int pixels_in_line(int pixel_bytes) {
  return 64 / moved_bytes(pixel_bytes);
}

}  // namespace sylvite::detail
