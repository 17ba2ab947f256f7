// Pointwise chains and gathers, stored on x86 and NEON: vectors along each row, of which the last
// is masked.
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
  std::vector<StoreRoute> routes(const Store& store, const Halide::Target& target) const;

  // Vectors in a step, where there is no mask or gather.
  Knob vectors_{"vectors", 4, 1, 4};
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
  // How many elements ahead to prefetch the source and the output, except on AMD; 0 for never.
  Knob prefetch_elements_{"prefetch_elements", 1024, 0, 16384};
};

}  // namespace sylvite::gen
