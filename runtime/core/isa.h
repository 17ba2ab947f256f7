#pragma once

#include "sylvite/context.h"

namespace sylvite::detail {

constexpr int kIsaLevels = 4;

// The ISA that a level stands for on this architecture. Each level implies those below it.
Isa isa_at(int level);
// The highest level that this processor can run, at or below `cap`.
int usable_level(Isa cap);
// `cap`, lowered until a vector is at most `bytes` wide, or to the baseline.
Isa widest_within(Isa cap, int64_t bytes);

}  // namespace sylvite::detail
