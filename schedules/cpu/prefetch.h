#pragma once

#include <Halide.h>

#include <string>
#include <vector>

namespace sylvite::gen {

// Has each vector load from `inputs`, within the loop over `step`, prefetch `bytes` past itself.
// This stands in for Func::prefetch, whose non-temporal hint bypasses the L2 on Intel's servers
// and cuts streaming to a third of its speed.
void prefetch_ahead(Halide::Pipeline pipeline, const Halide::VarOrRVar& step,
                    const std::vector<Halide::ImageParam>& inputs, int bytes);

}  // namespace sylvite::gen
