// Rescaling on x86 and NEON: vectors along each row, of which the last is masked.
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
  // Vectors in a step, where there is no mask.
  Knob vectors_{"vectors", 4, 1, 4};
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
  // How many elements ahead to prefetch the source and the output, except on AMD; 0 for never.
  Knob prefetch_elements_{"prefetch_elements", 1024, 0, 16384};
};

}  // namespace sylvite::gen
