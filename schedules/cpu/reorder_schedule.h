// Reordering on x86 and NEON: vectors along whichever axis is dense on both sides.
#pragma once

#include "schedules/knob.h"
#include "schedules/nests/reorder_nest.h"

namespace sylvite::gen {

class ReorderSchedule {
 public:
  Halide::Func realize(const Tensor& tensor, TensorOrder from, TensorOrder to) const;

 private:
  // Pieces of 256 pixels in a task.
  Knob task_items_{"task_items", 64, 1, 4096};
};

}  // namespace sylvite::gen
