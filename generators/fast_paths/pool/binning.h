// The average of each 2x2 pixels of a u8 image, in 16 bits and with no division.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// A tie goes up, which is away from zero.
inline Image halved(const Image& src, const Extent& size) {
  const auto average = [](const std::vector<Expr>& sum) {
    return Halide::cast<uint8_t>((sum[0] + 2) >> 2);
  };
  return pointwise({binned(src, size)}, {average});
}

}  // namespace sylvite::gen
