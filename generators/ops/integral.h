// The sums of the values, or of their squares, left of each column and above each row.
#pragma once

#include "generators/ops/terms.h"
#include "generators/pipeline/scan.h"

namespace sylvite::gen {

// `result` is f64, or for u8 also u32. An s32 result has the same bits as that.
inline Scan integral(const Image& src, Type result) {
  return {src, result};
}

inline Scan sqr_integral(const Image& src) {
  return integral(square(src), Halide::Float(64));
}

}  // namespace sylvite::gen
