// Pooling a window at a time, with a lane for each of a pixel's channels. There must be a vector of
// those.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Returns the kernel's output.
Halide::Func write_by_channels(const WindowArguments& in, const WindowBlocking& blocking,
                               int prefetch_bytes, const Lowering& lowering);

}  // namespace sylvite::gen
