// Pooling on CUDA where windows are wide, or large and few: several threads share each one.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Returns the kernel's output.
Halide::Func write_shared_windows(const WindowArguments& in, int threads, const Lowering& lowering);

}  // namespace sylvite::gen
