#pragma once

#include "case.h"

namespace sylvite::perf {

// The nanoseconds that `threads` threads take to read a frame's inputs and write its outputs
// `passes` times, with the widest vectors and no other work. Each pass takes the next frame, after
// an untimed one on the first.
double time_streaming(const std::vector<Workload>& frames, int threads, int passes);

}  // namespace sylvite::perf
