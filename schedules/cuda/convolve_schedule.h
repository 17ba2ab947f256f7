// Convolution on CUDA: one launch. A block stages its tile in shared memory, and each thread sums a
// column of rows, which share their loads.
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
  // Rows of threads in a block. A tile is 64 elements by thread_rows * groups.
  Knob thread_rows_{"thread_rows", 8, 2, 8};
  // Groups of rows in a tile. At 32 rows in all, the largest taps need 45 KB of shared memory.
  Knob groups_{"groups", 4, 1, 4};
};

}  // namespace sylvite::gen
