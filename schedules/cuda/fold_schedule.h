// Whole-image folds on CUDA: a thread for each slot, and two launches. The first leaves a total
// for each thread block in scratch; the second, of one block, merges those. Rows that are
// folded apart take one launch, with a block for each.
#pragma once

#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"
#include "schedules/nests/fold_nest.h"

namespace sylvite::gen {

class FoldSchedule {
 public:
  // `aligned` is whether every row of every input starts on a 16-byte boundary.
  Halide::Func realize(const FoldProblem& problem, const Expr& aligned,
                       const Lowering& lowering) const;

 private:
  FoldBlocking blocking(const FoldProblem& problem) const;

  // Threads in a block, rounded down to a power of two of at least 32. 0 derives it.
  Knob threads_{"threads", 0, 0, 256};
  // The most blocks in the first launch.
  Knob max_blocks_{"max_blocks", 512, 256, 2048};
  // The fewest steps for each thread, rounded down to a power of two.
  Knob thread_steps_{"thread_steps", 2, 1, 64};
  // 16-byte loads in a step, but for sums of f32.
  Knob loads_{"loads", 1, 1, 2};
};

}  // namespace sylvite::gen
