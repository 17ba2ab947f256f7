// The loops of a convolution that reads its source where it lies.
//
//   block  some rows of a few vectors of outputs, which share their loads
//   band   a row of blocks. Its ends are worked out from copies that have their border filled in.
//   task   consecutive bands
#pragma once

#include "generators/fast_paths/convolve/arguments.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {

// A schedule's proposal. No integer result depends on it.
struct DirectBlocking {
  int width = 0;  // Of a block, in elements: a power of two.
  int rows = 0;
  int task_elements = 0;
  bool prefetches_source = false, prefetches_output = false;
  Halide::Target target;
};

// `dst` names the kernel's output.
void write_direct_bands(Code& code, const ConvolveArguments& in, const DirectBlocking& blocking,
                        const std::string& dst);

}  // namespace sylvite::gen
