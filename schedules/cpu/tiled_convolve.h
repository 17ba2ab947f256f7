// Places convolve's tiled fast paths on x86 and NEON, under the knobs of the stencil schedule.
#pragma once

#include "generators/fast_paths/convolve/arguments.h"
#include "schedules/cpu/stencil_schedule.h"

namespace sylvite::gen {

Halide::Func realize_tiled_convolve(const ConvolveArguments& in, const StencilSchedule& schedule,
                                    const Lowering& lowering);

}  // namespace sylvite::gen
