// Pointwise chains and gathers, stored on CUDA: one launch. A block takes a piece of a row, 16
// bytes to a thread in each step where the rows are aligned.
#pragma once

#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"
#include "schedules/nests/store_nest.h"

namespace sylvite::gen {

class StoreSchedule {
 public:
  // `aligned` is whether every row of the inputs and the output starts on a 16-byte boundary.
  Halide::Func realize(const Store& store, const Expr& aligned, const Lowering& lowering) const;

 private:
  std::vector<StoreRoute> routes(const Store& store, const Expr& aligned) const;

  // Warps in a block.
  Knob warps_{"warps", 4, 1, 8};
  // Steps for each thread, which works out the coefficients once.
  Knob steps_{"steps", 2, 1, 16};
};

}  // namespace sylvite::gen
