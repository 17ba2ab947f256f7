#pragma once

#include <Halide.h>

#include <string>

#include "generators/convolve/convolve.h"

namespace sylvite::gen {

// What sylvite_add_kernel() fixes. A count of 0 stays a run-time value.
struct BakedConvolve {
  std::string taps;  // Such as "1,2,1/2,4,2/1,2,1".
  int scale = 1;
  bool nearest = false;
  int channels = 0, width = 0, height = 0;
};

// Replaces the arguments by the constants that the runtime would work out for these taps.
void bake(const BakedConvolve& baked, const Halide::Target& target, ConvolveArguments& arguments);

}  // namespace sylvite::gen
