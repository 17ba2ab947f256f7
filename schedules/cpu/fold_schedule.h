// Whole-image folds on x86 and NEON: one slot, whose lanes fill a few vector registers.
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
  FoldBlocking blocking(const FoldProblem& problem, const Halide::Target& target) const;

  // Vector registers of accumulators, roughly. 0 derives it from the fold.
  Knob registers_{"registers", 0, 0, 16};
  // Input below which a task is not split; so also the size at which a second thread wakes.
  Knob task_kib_{"task_kib", 128, 16, 16384};
  // How far ahead to prefetch, except on AMD, or 0 for not at all.
  Knob prefetch_bytes_{"prefetch_bytes", 4096, 0, 65536};
};

}  // namespace sylvite::gen
