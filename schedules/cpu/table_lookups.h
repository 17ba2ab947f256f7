// Shuffles by indexes that are known only at run time. Each returns nothing where the machine has
// no instruction for it.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// The entries of a table of 256, for a vector of u8. `entries` loads some, from the first given.
Expr looked_up_in_registers(Code& code, const Halide::Target& target, const Expr& indexes,
                            const std::function<Expr(int first, int count)>& entries);

// Interleaved pixels, each of whose channels is the one of `elements` that `picks` names, or for -1
// that of `fills`.
Expr picked_by_shuffles(Code& code, const Halide::Target& target, const Expr& elements,
                        int channels, const Exprs& picks, const Exprs& fills);

}  // namespace sylvite::gen
