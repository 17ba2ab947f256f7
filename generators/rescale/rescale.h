// normalize's second pass. Each element is read just before it is written, and only once, so the
// output may be the source.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/rescale/mapping.h"

namespace sylvite::gen {

struct RescaleArguments {
  MappingArguments mapping;
  Halide::Func src;   // (element, y)
  Halide::Func mask;  // (x, y), or undefined.
  Halide::Expr row_length, height, channels;
};

// A schedule's proposal: one way through the image. Of several, the first that applies is taken.
struct RescalePath {
  Halide::Expr applies;
  int channels = 0;    // Under a mask: the number, if `applies` fixes it.
  int lanes = 1;       // Then a multiple of that.
  int threads = 1;     // Vectors side by side in one step,
  int steps = 1;       // and steps in an item, which is a piece of one row.
  int task_items = 0;  // Or, if 0, as many as hold `task_elements`.
  int task_elements = 0;
};

struct RescaleStages {
  // Each path has an update of the output.
  struct Update {
    Halide::Func coefficients;
    Halide::RVar lane, step, thread, item, task;
  };
  std::vector<Update> updates;
  Halide::Func output;  // (element, y)
};

RescaleStages rescale(const RescaleArguments& in, const std::vector<RescalePath>& paths);

}  // namespace sylvite::gen
