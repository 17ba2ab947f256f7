// Strips of one channel, whose workers take an element each. This is a GPU's schedule of the
// filters, and a CPU's for rows that fill no vector.
#pragma once

#include "schedules/fused/filter_lines.h"
#include "schedules/fused/workers.h"

namespace sylvite::gen {

FilterRunner by_elements(Code& code, const FilterJob& job, const Workers& workers, int band_rows);

}  // namespace sylvite::gen
