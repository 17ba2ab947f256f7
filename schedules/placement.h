#pragma once

#include <Halide.h>

namespace sylvite::gen {

// Computes `func` at `level`, over `extent` values of `var` and one of every other variable.
// Halide cannot work that out under an RDom's predicate, and registers need constant sizes.
inline Halide::Func& compute_one(Halide::Func& func, const Halide::LoopLevel& level,
                                 const Halide::Var& var, int extent) {
  for (const Halide::Var& other : func.args()) {
    if (!other.same_as(var)) func.bound_extent(other, 1);
  }
  return func.compute_at(level).bound(var, 0, extent);
}

}  // namespace sylvite::gen
