// The average of each 2x2 pixels of an integer image, with no division.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// A tie goes away from zero.
inline Image halved(const Image& src, const Extent& size) {
  const auto average = [type = src.type()](const std::vector<Expr>& sum) {
    const Expr half = type.is_int() ? 2 + (sum[0] >> 31) : Halide::cast(sum[0].type(), 2);
    return Halide::cast(type, (sum[0] + half) >> 2);
  };
  return pointwise({binned(src, size)}, {average});
}

}  // namespace sylvite::gen
