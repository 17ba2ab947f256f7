// A 3x3 window of whole numbers, straight from the source to the output. It has too little
// arithmetic to hide a line's stores and loads.
#pragma once

#include "schedules/cpu/vector_strips.h"

namespace sylvite::gen {

// Writes it for the calls that it suits, and `otherwise` for the rest.
void write_three_by_three(Code& code, const FilterJob& job, const SeparableFilter& filter,
                          const StripBlocking& blocking, const Code::Body& otherwise);

}  // namespace sylvite::gen
