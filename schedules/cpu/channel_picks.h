// Picks a pixel's channels by shuffles whose indexes are known only at run time.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// Interleaved pixels, each of whose channels is the one of `elements` that `picks` names, or for -1
// that of `fills`. It returns nothing where the machine has no instruction for that.
Expr picked_by_shuffles(Code& code, const Halide::Target& target, const Expr& elements,
                        int channels, const Exprs& picks, const Exprs& fills);

}  // namespace sylvite::gen
