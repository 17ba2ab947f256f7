// A least or a sum of integers over a large rectangle, on CUDA. A block takes one channel of a
// tile. Its rows share the middle of their windows, and along a row the totals double their span.
#pragma once

#include "schedules/fused/strip.h"

namespace sylvite::gen {

// It is false from the start for a filter of another kind.
Expr suits_rectangle_tiles(const FilterJob& job, const SeparableFilter& filter);
void write_rectangle_tiles(Code& code, const FilterJob& job, const SeparableFilter& filter);

}  // namespace sylvite::gen
