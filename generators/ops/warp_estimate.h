// A perspective warp's coordinates with no f64, for the cards on which that is slow.
#pragma once

#include "generators/ops/warp.h"

namespace sylvite::gen {

// From the matrix that takes an output of `size` to the source. Only for CUDA, whose approximate
// reciprocal errs by a last place at most.
Coordinates::Estimate estimate_of(const Coordinates::Values& entries, const Extent& size);

}  // namespace sylvite::gen
