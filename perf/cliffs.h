#pragma once

#include "case.h"

namespace sylvite::perf {

// Times each step of the ladders whose calls are wanted, on one thread. Prints those across which
// the cost of a unit of work more than doubles.
void print_cliffs(const std::function<bool(const Case&)>& wants, Context context);

}  // namespace sylvite::perf
