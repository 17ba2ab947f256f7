// remap's fast path on CUDA: one launch. A warp takes neighbouring pixels, so that it reads the
// maps and writes the output in whole sectors, and each thread takes a few rows, so that their
// loads overlap.
#pragma once

#include "generators/fast_paths/remap/fixed_channels.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class RemapSchedule {
 public:
  Halide::Func realize(const RemapArguments& in, const Lowering& lowering) const;
  void place_plan(Halide::Func plan, const Halide::Var& x, const Halide::Var& y) const;

 private:
  // Warps in a block, one above the other.
  Knob warps_{"warps", 4, 1, 8};
  // Output rows for each thread.
  Knob thread_rows_{"thread_rows", 4, 1, 4};
};

}  // namespace sylvite::gen
