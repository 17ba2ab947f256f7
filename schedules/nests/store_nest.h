// The loops that stream an image to memory, in any order of its rows. Each element of a pointwise
// chain's inputs is read just before it is written, and only once, so the output may be one of
// them.
#pragma once

#include <vector>

#include "generators/pipeline/values.h"

namespace sylvite::gen {

// A schedule's proposal: one way through the image. Of several, the first that applies is taken.
struct StoreRoute {
  Expr applies;
  int channels = 0;    // The number, if `applies` fixes it.
  int lanes = 1;       // Then a multiple of that.
  int threads = 1;     // Vectors side by side in one step,
  int steps = 1;       // and steps in an item, which is a piece of one row.
  int task_items = 0;  // Or, if 0, as many as hold `task_elements`.
  int task_elements = 0;
};

struct StoreStages {
  // Each route has an update of the output.
  struct Update {
    std::vector<Halide::Func> coefficients;
    Halide::RVar lane, step, thread, item, task;
  };
  std::vector<Update> updates;
  Halide::Func output;  // (element, y)
};

StoreStages stream_to_memory(const Store& store, const std::vector<StoreRoute>& routes);

}  // namespace sylvite::gen
