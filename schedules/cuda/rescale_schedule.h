// Rescaling on CUDA: one launch. A block takes a piece of a row, 16 bytes to a thread in each step
// where the rows are aligned.
#pragma once

#include "schedules/knob.h"
#include "schedules/rescale_problem.h"

namespace sylvite::gen {

class RescaleSchedule {
 public:
  std::vector<RescalePath> paths(const RescaleProblem& problem) const;
  void apply(const Halide::Pipeline& pipeline, RescaleStages& stages,
             const std::vector<RescalePath>& paths, const RescaleProblem& problem) const;

 private:
  // Warps in a block.
  Knob warps_{"warps", 4, 1, 8};
  // Steps for each thread, which works out the coefficients once.
  Knob steps_{"steps", 2, 1, 16};
};

}  // namespace sylvite::gen
