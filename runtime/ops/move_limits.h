// What the fast paths of flip, transpose, rotate and pad ask of a call.
#pragma once

namespace sylvite::detail {

constexpr int kMostMarginPixels = 4096;  // Left and right together, unless the border is constant.

// A three-channel pixel moves in the room of four.
constexpr int moved_bytes(int pixel_bytes) {
  return pixel_bytes % 3 == 0 ? pixel_bytes / 3 * 4 : pixel_bytes;
}

// The pixels that fill a cache line so.
constexpr int pixels_in_line(int pixel_bytes) {
  return 64 / moved_bytes(pixel_bytes);
}

// A reversed row has at least this many pixels, and so has each side of a transposed image. Pixels
// that need no padding can move 16 bytes at a time.
constexpr int least_moved_pixels(int pixel_bytes) {
  return pixel_bytes % 3 == 0 ? pixels_in_line(pixel_bytes) : 16 / pixel_bytes;
}

}  // namespace sylvite::detail
