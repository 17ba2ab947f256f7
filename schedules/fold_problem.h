#pragma once

#include <Halide.h>

#include <vector>

#include "generators/fold/whole_image.h"

namespace sylvite::gen {

// What a fold's schedule may look at, beside the stages and its knobs.
struct FoldProblem {
  const Fold& fold;
  const FoldArguments& arguments;
  std::vector<Halide::ImageParam> inputs;  // The images, then the mask: only those that are read.
  Halide::Expr aligned;                    // Whether every input row starts on a 16-byte boundary.
  Halide::Target target;

  Halide::Type element() const { return inputs.front().type(); }
  State narrow_state() const { return fold.start(Halide::cast(element(), 0)); }
};

}  // namespace sylvite::gen
