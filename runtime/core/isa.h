#pragma once

#include <cstdint>

#include "sylvite/context.h"

namespace sylvite::detail {

constexpr int kIsaLevels = 4;

// The ISA that a level stands for on this architecture. Each level implies those below it.
Isa isa_at(int level);
// The highest level that this processor can run, at or below `cap`.
int usable_level(Isa cap);

// The highest level whose vectors are at most `bytes` wide, or the baseline.
constexpr int level_within([[maybe_unused]] int64_t bytes) {
#ifndef __aarch64__
  if (bytes < 64) return bytes < 32 ? 0 : 1;
#endif
  return kIsaLevels - 1;
}

// Whether this level can load some of a vector's bytes, and leave the memory of the others alone.
constexpr bool has_masked_loads(int level) {
  return level >= 2;
}

}  // namespace sylvite::detail
