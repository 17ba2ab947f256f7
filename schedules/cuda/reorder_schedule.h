// Reordering on CUDA: one launch, and a thread for each pixel's block.
#pragma once

#include "schedules/knob.h"
#include "schedules/nests/reorder_nest.h"

namespace sylvite::gen {

class ReorderSchedule {
 public:
  Halide::Func realize(const Tensor& tensor, TensorOrder from, TensorOrder to) const;

 private:
  // Warps in a block.
  Knob warps_{"warps", 4, 1, 8};
};

}  // namespace sylvite::gen
