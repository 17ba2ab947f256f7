// Pooling of an image by windows that lie well apart: down the columns by whole vectors, and then
// along only at each window. A window has one slice, and its columns are all real.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Returns the kernel's output.
Halide::Func write_spaced_windows(const WindowArguments& in, const WindowBlocking& blocking,
                                  const Lowering& lowering);

}  // namespace sylvite::gen
