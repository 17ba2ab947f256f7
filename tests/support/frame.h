// Test frames of any PixelFormat, as their planes.
#pragma once

#include <vector>

#include "support/pixels.h"

namespace sylvite::test {

inline bool is_yuv(PixelFormat format) {
  return format <= PixelFormat::uyvy;
}

inline bool is_planar(PixelFormat format) {
  return format <= PixelFormat::i420;
}

std::vector<Shape> plane_shapes(PixelFormat format, Shape size);
// Of a frame in one piece.
std::vector<Pixels> taken_apart(const Pixels& whole, PixelFormat format);
MutablePlanes planes_of(const std::vector<MutableImageView>& views);

}  // namespace sylvite::test
