#pragma once

#include "case.h"

namespace sylvite::perf {

// The nanoseconds that `threads` threads take to read the workload's inputs and write its outputs
// `passes` times, with the widest vectors and no other work.
double time_streaming(const Workload& workload, int threads, int passes);

}  // namespace sylvite::perf
