#pragma once

#include <Halide.h>

#include "generators/convolve/convolve.h"

namespace sylvite::gen {

// What a convolution's schedule may look at, beside the stages and its knobs.
struct ConvolveProblem {
  const ConvolveArguments& arguments;
  Halide::ImageParam src;
  Halide::Target target;
};

}  // namespace sylvite::gen
