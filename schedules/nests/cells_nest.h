// The loops of a stencil with strides on a CPU, for any window and any number of channels. It takes
// a window at a time. A vector holds as many neighbouring cells of a window's row as fit, each with
// all of its channels, or else a vector's worth of one cell's channels.
#pragma once

#include "generators/tiling/window_walk.h"

namespace sylvite::gen {

// `vector` counts single channels, except in `chain` and `totals`, where it counts vectors of them.
// The one stage of `merges` gathers a channel's lanes.
WindowStages walk_by_cells(const WindowArguments& in, const WindowBlocking& blocking);

}  // namespace sylvite::gen
