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

// The same for each vector store to `output`. One that misses holds up every store behind it.
void prefetch_stores(Halide::Pipeline pipeline, const Halide::VarOrRVar& step,
                     const Halide::Func& output, int bytes);

struct Extrapolation {
  int row_length;  // Of the stage of offsets.
  int interval;    // One offset in this many is prefetched for, or with 0 none.
  int lengths_ahead;  // How many row lengths to the right.
};

// Each time that `offsets`, a tuple stage of constant size, has been computed, guesses the offsets
// further right from how its first row advances, and prefetches those elements of `source`.
void prefetch_extrapolated(Halide::Pipeline pipeline, const Halide::Func& offsets,
                           const Halide::ImageParam& source, const Extrapolation& guess);

}  // namespace sylvite::gen
