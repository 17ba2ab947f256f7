// Strips of one channel, whose threads take an element each.
#pragma once

#include "schedules/cuda/workers.h"
#include "schedules/fused/filter_lines.h"

namespace sylvite::gen {

FilterRunner by_elements(Code& code, const FilterJob& job, const Workers& workers, int band_rows);

}  // namespace sylvite::gen
