// remap's fast path on x86 and NEON. A span of 64 pixels is located with vectors, fetched by plain
// copies into dense arrays, and blended with vectors: gather instructions are slower, or missing.
// Spans go row by row, with the source prefetched some rows down; tiles were slower, even for a
// rotation.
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
  Halide::Expr rows_per_task(const Halide::Expr& width) const;

  // How many pixels ahead to prefetch the maps or the plan, and the output; 0 for not at all.
  Knob prefetch_pixels_{"prefetch_pixels", 256, 0, 4096};
  // Output pixels, in thousands, below which a task is not split.
  Knob task_kilopixels_{"task_kilopixels", 24, 1, 16384};
  // How many rows below a fetched pixel to prefetch the source, or 0 for not at all.
  Knob prefetch_rows_{"prefetch_rows", 10, 0, 64};
  // At one pixel in how many to prefetch the source.
  Knob prefetch_interval_{"prefetch_interval", 8, 1, 64};
};

}  // namespace sylvite::gen
