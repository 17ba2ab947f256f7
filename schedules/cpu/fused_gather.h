#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

constexpr const char* kBlendLoop = "blended";
constexpr int kRememberedWords = 2;

// A gather over a step's pixels, in three loops: vectors locate the blocks, scalar loads fetch
// their rows whole, and vectors blend them. A step that lies inside the source skips the border's
// arithmetic, and one that lies far outside is just filled.
// `remembered` is some i32, at first 0, that the step leaves for the one below it. They only guide
// prefetches, and which way it locates first.
Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Array& remembered,
                         const Halide::Target& target);

}  // namespace sylvite::gen
