// The average of each 2x2 pixels of an image, with no division.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// An integer's tie goes away from zero.
inline Image halved(const Image& src, const Extent& size) {
  const auto average = [type = src.type()](const std::vector<Expr>& sum) {
    if (type.is_float()) return sum[0] * 0.25F;
    const Expr half = type.is_int() ? 2 + (sum[0] >> 31) : Halide::cast(sum[0].type(), 2);
    return Halide::cast(type, (sum[0] + half) >> 2);
  };
  return pointwise({binned(src, size, {false})}, {average});
}

}  // namespace sylvite::gen
