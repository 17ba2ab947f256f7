// Whole-image folds on CUDA: a thread for each slot, and two launches. The first leaves a total
// for each thread block in scratch; the second, of one block, merges those. Rows that are
// folded apart take one launch, with a block for each.
#pragma once

#include "schedules/fold_problem.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class FoldSchedule {
 public:
  // Halide has LLVM's PTX back end assume that there is no NaN, even in strict comparisons.
  static constexpr Arithmetic kArithmetic{32, false};

  FoldBlocking blocking(const FoldProblem& problem) const;
  void apply(const Halide::Pipeline& pipeline, FoldStages& stages, const FoldBlocking& blocking,
             const FoldProblem& problem) const;

 private:
  // Threads in a block, rounded down to a power of two of at least 32. 0 derives it.
  Knob threads_{"threads", 0, 0, 256};
  // The most blocks in the first launch.
  Knob max_blocks_{"max_blocks", 1024, 256, 2048};
  // The fewest steps for each thread, rounded down to a power of two.
  Knob thread_steps_{"thread_steps", 2, 1, 64};
  // 16-byte loads in a step.
  Knob loads_{"loads", 1, 1, 2};
};

}  // namespace sylvite::gen
