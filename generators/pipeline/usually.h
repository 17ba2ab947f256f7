#pragma once

#include <Halide.h>

namespace sylvite::gen {

// A scalar condition that mostly holds. Unless it is told so, LLVM gives the registers to the side
// of a branch that has the deeper loops.
inline Halide::Expr usually(const Halide::Expr& holds) {
  using Halide::Internal::Call;
  return Call::make(Halide::Bool(), "llvm.expect.i1", {holds, Halide::Internal::const_true()},
                    Call::PureExtern);
}

}  // namespace sylvite::gen
