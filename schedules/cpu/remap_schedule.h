// Remap on x86 and NEON. A span of pixels is located with vectors, fetched by plain copies into
// dense arrays, and blended with vectors: gather instructions are slower, or missing. Spans are
// visited in tiles, so that a rotated read stays in the L1.
#pragma once

#include "schedules/knob.h"
#include "schedules/remap_problem.h"

namespace sylvite::gen {

class RemapSchedule {
 public:
  static constexpr RemapBlocking kBlocking{16, true};

  void apply(const Halide::Pipeline& pipeline, RemapStages& stages,
             const RemapProblem& problem) const;
  void apply_to_plan(Halide::Func plan, const Halide::Var& x, const Halide::Var& y) const;

 private:
  Halide::Expr rows_per_task(const Halide::Expr& width) const;

  // A tile's width, in spans of 64 pixels.
  Knob tile_spans_{"tile_spans", 4, 1, 1024};
  Knob tile_rows_{"tile_rows", 16, 1, 256};
  // Output pixels, in thousands, below which a task is not split.
  Knob task_kilopixels_{"task_kilopixels", 24, 1, 16384};
  // How many rows ahead to prefetch the maps or the plan, or 0 for not at all.
  Knob prefetch_rows_{"prefetch_rows", 2, 0, 16};
};

}  // namespace sylvite::gen
