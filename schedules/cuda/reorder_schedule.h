// Reordering on CUDA: one launch, and a thread for each pixel's block.
#pragma once

#include "generators/reorder/reorder.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class ReorderSchedule {
 public:
  ReorderBlocking blocking() const { return {32 * warps_, 1}; }
  void apply(ReorderStages& stages, const ReorderArguments& arguments) const;

 private:
  // Warps in a block.
  Knob warps_{"warps", 4, 1, 8};
};

}  // namespace sylvite::gen
