// Taps of u8 whose sums pass 16 bits, but that can still be summed and divided in 16: a blur's.
#pragma once

#include "ops/convolve_taps.h"
#include "ops/filter_rules.h"

namespace sylvite::detail {

// They must be an outer product of symmetric factors, of odd lengths, that are not negative. In
// their lowest terms each factor may total 255, and the scale may be from the taps' total to 32765.
// Returns whether that is so, and only then has `factors` the taps and a SmoothDivision.
bool find_smooth_factors(const PreparedTaps& taps, SeparableTaps& factors);

}  // namespace sylvite::detail
