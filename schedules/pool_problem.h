#pragma once

#include <Halide.h>

#include "generators/pool/pool.h"

namespace sylvite::gen {

// What pooling's schedule may look at, beside the stages and its knobs.
struct PoolProblem {
  const PoolArguments& arguments;
  PoolForm form;
  Halide::ImageParam src;
  Halide::Target target;
  bool whole_lines =
      false;  // Whether a pixel is known to fill a cache line, and a step should too.
};

}  // namespace sylvite::gen
