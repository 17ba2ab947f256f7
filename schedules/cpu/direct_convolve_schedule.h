// Small convolutions on x86 and NEON. A task takes bands of whole rows, and walks along each.
#pragma once

#include "schedules/cpu/direct_bands.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class DirectConvolveSchedule {
 public:
  Halide::Func realize(const ConvolveArguments& in, const Lowering& lowering) const;

 private:
  DirectBlocking blocking(const ConvolveArguments& in, const Halide::Target& target) const;

  // Output rows that share their loads. 0 derives it from the registers.
  Knob rows_{"rows", 0, 0, 12};
  // Vectors of sums in each row, rounded down to a power of two; dot products fix their own.
  Knob vectors_{"vectors", 2, 1, 4};
  // Output elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
  // Whether to prefetch the source (1), the output (2), both (3) or neither (0).
  Knob prefetch_{"prefetch", 3, 0, 3};
};

}  // namespace sylvite::gen
