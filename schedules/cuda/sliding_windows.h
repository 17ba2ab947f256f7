// Pooling at stride 1. Each thread totals one column of the windows of four rows,
// and the block then shares those. So a window costs its height plus its width.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

Halide::Func write_sliding_windows(const WindowArguments& in, const Lowering& lowering);

}  // namespace sylvite::gen
