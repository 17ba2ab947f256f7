#pragma once

#include "case.h"

namespace sylvite::perf {

// The nanoseconds that one thread takes over this much arithmetic and nothing else, with the best
// instructions up to `cap`.
double time_arithmetic(const Arithmetic& work, Isa cap);

}  // namespace sylvite::perf
