// Convolution on x86 and NEON. Each tile is staged on the stack, and then summed in a block of
// registers four rows tall, whose rows share their loads.
#pragma once

#include "schedules/convolve_problem.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class ConvolveSchedule {
 public:
  ConvolveBlocking blocking(const ConvolveProblem& problem) const;
  void apply(const Halide::Pipeline& pipeline, ConvolveStages& stages,
             const ConvolveBlocking& blocking, const ConvolveProblem& problem) const;

 private:
  // A tile's width, in units of 64 elements.
  Knob tile_units_{"tile_units", 8, 1, 8};
  // A tile's height, in groups of four rows.
  Knob tile_groups_{"tile_groups", 8, 1, 16};
  // Vectors of sums in each row of the block, rounded down to a power of two. 0 derives it.
  Knob vectors_{"vectors", 0, 0, 4};
  // Output elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
};

}  // namespace sylvite::gen
