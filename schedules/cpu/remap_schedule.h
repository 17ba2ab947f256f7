// Remap on x86 and NEON. A few rows of a span are located with vectors, fetched by plain copies into
// dense arrays, and blended with vectors: gather instructions are slower, or missing. Spans are
// visited in tiles, which keeps a rotated read within the L1, and each prefetches for the next tile.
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
  Knob tile_spans_{"tile_spans", 1, 1, 64};
  Knob tile_rows_{"tile_rows", 16, 4, 256};
  // Output pixels, in thousands, below which a task is not split.
  Knob task_kilopixels_{"task_kilopixels", 24, 1, 16384};
  // The source is prefetched at one pixel in this many, or with 0 not at all.
  Knob prefetch_interval_{"prefetch_interval", 8, 0, 64};
};

}  // namespace sylvite::gen
