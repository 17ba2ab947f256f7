// Sums of short rows on x86 and NEON: a row at a time in one register, and the merges as shuffles.
#pragma once

#include "generators/fast_paths/reduce/short_rows.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class ShortRowsSchedule {
 public:
  Halide::Func realize(const RowArguments& in, const Lowering& lowering) const;

 private:
  RowBlocking blocking(const RowArguments& in, const Halide::Target& target) const;

  // Vectors of f32 that are added before they are widened, rounded down to a power of two.
  Knob batch_{"batch", 8, 1, 16};
  // Input below which a task is not split; so also the size at which a second thread wakes.
  Knob task_kib_{"task_kib", 128, 16, 16384};
  // How far ahead to prefetch, except on AMD, or 0 for not at all.
  Knob prefetch_bytes_{"prefetch_bytes", 4096, 0, 65536};
};

}  // namespace sylvite::gen
