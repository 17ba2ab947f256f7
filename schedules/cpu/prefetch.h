#pragma once

#include <Halide.h>

#include <string>
#include <vector>

namespace sylvite::gen {

struct PrefetchDistance {
  int bytes = 0;
  int rows = 0;
};

// Has each vector load from `inputs`, within the loop over `step`, prefetch that far past itself.
// This stands in for Func::prefetch, whose non-temporal hint bypasses the L2 on Intel's servers
// and cuts streaming to a third of its speed.
void prefetch_ahead(Halide::Pipeline pipeline, const Halide::VarOrRVar& step,
                    const std::vector<Halide::ImageParam>& inputs, PrefetchDistance distance);

}  // namespace sylvite::gen
