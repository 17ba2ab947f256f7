// A square window of 3, 5 or 7 a side, on AVX-512. The columns' totals stay in registers, and each
// one's neighbours are a permute away. From a line, every load of them would straddle a cache line.
#pragma once

#include "schedules/cpu/vector_strips.h"

namespace sylvite::gen {

// Whether the processor can permute this filter's totals.
bool has_small_squares(const FilterJob& job, const SeparableFilter& filter,
                       const StripBlocking& blocking);
// Writes it for the calls that it suits, of `least_side` or more, and `otherwise` for the rest.
void write_small_squares(Code& code, const FilterJob& job, const SeparableFilter& filter,
                         const StripBlocking& blocking, int least_side,
                         const Code::Body& otherwise);

}  // namespace sylvite::gen
