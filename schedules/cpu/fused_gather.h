#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

constexpr const char* kBlendLoop = "blended";

// A gather over a step's pixels, in three loops: vectors locate the blocks, scalar loads fetch
// their rows whole, and vectors blend them. A step that lies inside the source skips the border's
// arithmetic, and one that lies far outside is just filled.
// `offset_above` is an i32 that the step leaves for the one below it, which only guides prefetches.
Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Array& offset_above,
                         const Halide::Target& target);

}  // namespace sylvite::gen
