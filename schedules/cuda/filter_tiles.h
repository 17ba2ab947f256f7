// Separable filters on CUDA, by windows of up to 31 a side. A thread keeps one element of a tile's
// rows. It takes the pass down from the source, and the pass along from shared memory.
#pragma once

#include "schedules/fused/strip.h"

namespace sylvite::gen {

Expr suits_tiles(const FilterJob& job, const SeparableFilter& filter);
void write_filter_tiles(Code& code, const FilterJob& job, const SeparableFilter& filter);

}  // namespace sylvite::gen
