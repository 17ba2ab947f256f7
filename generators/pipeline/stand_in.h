// Every border's rule, at any distance from the image.
#pragma once

#include <Halide.h>

#include "generators/pipeline/expressions.h"
#include "sylvite/border.h"

namespace sylvite::gen {

inline Halide::Expr is_border(const Halide::Expr& border, Border kind) {
  return border == static_cast<int>(kind);
}

// An undefined border may hold anything, and so is constant.
inline Halide::Expr takes_border_value(const Halide::Expr& border) {
  return is_border(border, Border::constant) || is_border(border, Border::undefined);
}

// The column or row that stands for one outside the image, or -1 for the border value. `index` is
// an i64.
inline Halide::Expr stand_in(const Halide::Expr& border, const Halide::Expr& index,
                             const Halide::Expr& extent) {
  using Halide::ConciseCasts::i64;
  const Halide::Expr size = i64(extent), repeats_edge = i64(is_border(border, Border::reflect));
  const Halide::Expr period =
      select(is_border(border, Border::wrap), size, max(2 * (size - 1 + repeats_edge), 1));
  const Halide::Expr phase = index % period;
  const Halide::Expr inside = select(phase < size, phase, period - repeats_edge - phase);
  return select(takes_border_value(border) || extent == 0, -1,
                Halide::cast<int>(select(is_border(border, Border::replicate),
                                         clamp(index, 0, size - 1), inside)));
}

// The same for any i64, which is quick for one that is inside.
inline Halide::Expr inside_or_stand_in(const Halide::Expr& border, const Halide::Expr& index,
                                       const Halide::Expr& extent) {
  using namespace Halide::ConciseCasts;
  return branch(u64(index) < u64(extent), i32(index), stand_in(border, index, extent));
}

}  // namespace sylvite::gen
