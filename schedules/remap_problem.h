#pragma once

#include <Halide.h>

#include <vector>

#include "generators/remap/remap.h"

namespace sylvite::gen {

// What a remap's schedule may look at, beside the stages and its knobs.
struct RemapProblem {
  const RemapArguments& arguments;
  Halide::ImageParam src;
  std::vector<Halide::ImageParam> maps;  // Both have a stride of 1, or both of 2.
  std::vector<Halide::ImageParam> plan;
  Halide::OutputImageParam dst;
  Halide::Target target;
};

}  // namespace sylvite::gen
