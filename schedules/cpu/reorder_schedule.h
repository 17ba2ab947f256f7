// Reordering on x86 and NEON: vectors along whichever axis is dense on both sides.
#pragma once

#include "generators/reorder/reorder.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class ReorderSchedule {
 public:
  ReorderBlocking blocking() const { return {256, task_items_}; }
  void apply(ReorderStages& stages, const ReorderArguments& arguments) const;

 private:
  // Pieces of 256 pixels in a task.
  Knob task_items_{"task_items", 64, 1, 4096};
};

}  // namespace sylvite::gen
