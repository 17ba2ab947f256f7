#pragma once

#include <Halide.h>

namespace sylvite::gen {

// Halide lifts a value that is used twice out of the branch() that uses it, and so computes it on
// either path. This puts each such value back.
void sink_into_branches(Halide::Pipeline pipeline);

}  // namespace sylvite::gen
