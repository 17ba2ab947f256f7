#pragma once

#include <vector>

#include "case.h"

namespace sylvite::perf {

// Times each of the cases that takes one fast path: with it, without it, and by the definition
// alone. Prints each path's gains, and with `lists_calls` each call's too.
void print_fast_path_gains(const std::vector<Case>& cases, Context context, bool lists_calls);

}  // namespace sylvite::perf
