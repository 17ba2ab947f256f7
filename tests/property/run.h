#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "support/backend.h"

namespace sylvite::test {

struct Tally {
  int64_t passed = 0;
  int64_t failed = 0;
  std::map<std::string, uint64_t> hashes;  // Of each op's exact results, in any order.
};

// Judges the trials with these seeds. For one that fails, or touches an inaccessible page, it
// prints the command that repeats it.
void judge_seeds(uint32_t first, uint32_t count, const Backend& backend, Tally& tally);

}  // namespace sylvite::test
