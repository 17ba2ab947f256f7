// A tensor's values, whatever their order in memory.
#pragma once

#include <functional>

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// `row` runs on through a sample's slices.
struct TensorPlace {
  Expr x, channel, row, sample;
};

struct Tensor {
  Expr width, channels, rows, samples;
  std::function<Expr(const TensorPlace&)> at;
};

}  // namespace sylvite::gen
