// A tensor's values, whatever their order in memory.
#pragma once

#include <functional>

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// `row` runs on through a sample's slices.
struct TensorPlace {
  Expr x, channel, row, sample;
  bool is_real = false;  // Whether its channel is known not to be a spare one.
};

struct Tensor {
  Expr width, channels, rows, samples;
  std::function<Expr(const TensorPlace&)> at;
  Expr real_channels = {};  // Where the last channels are spare, those before them.
};

}  // namespace sylvite::gen
