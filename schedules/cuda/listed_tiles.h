// A filter of listed cells on CUDA. A block keeps one channel of a tile and its margin in shared
// memory, and a thread's rows share each cell's place and tap.
#pragma once

#include "schedules/fused/strip.h"

namespace sylvite::gen {

// `cells` are the u32 of each WindowCell.
void write_listed_tiles(Code& code, const FilterJob& job, const ListedFilter& filter,
                        const Array& cells);

}  // namespace sylvite::gen
