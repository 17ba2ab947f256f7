#pragma once

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

// Each line's sum over `divisor`, which is 1 for ReduceOp::sum and the line's length for avg.
LineStatistic reduce_by_sum(const Image& src, const Expr& divisor);
// Each line's least or greatest value, where a NaN wins. `divisor` is 1.
LineStatistic reduce_by_extreme(const Image& src, const Expr& least, const Expr& divisor);
// In both, a divisor of 0 stands for a line with nothing in it, which gives 0.

}  // namespace sylvite::gen
