#pragma once

#include <Halide.h>

#include "generators/rescale/rescale.h"

namespace sylvite::gen {

// What a rescaling's schedule may look at, beside the stages and its knobs.
struct RescaleProblem {
  const RescaleArguments& arguments;
  Halide::ImageParam src, mask;
  Halide::Expr aligned;  // Whether every row starts on a 16-byte boundary.
  Halide::Target target;
};

}  // namespace sylvite::gen
