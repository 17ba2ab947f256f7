// Pooling on x86 and NEON. A task takes whole rows, and keeps its totals in registers or in a tile
// on the stack.
#pragma once

#include "schedules/knob.h"
#include "schedules/pool_problem.h"

namespace sylvite::gen {

class PoolSchedule {
 public:
  // NEON takes four instructions to compare floats and keep a NaN, and one to compare keys.
  static Arithmetic arithmetic(const Halide::Target& target) {
    return {8, target.arch == Halide::Target::X86,
            target.features_any_of({Halide::Target::F16C, Halide::Target::ARMFp16})};
  }

  PoolBlocking blocking(const PoolProblem& problem) const;
  void apply(const Halide::Pipeline& pipeline, WindowStages& stages,
             const PoolProblem& problem) const;
  void apply(const Halide::Pipeline& pipeline, TileStages& stages,
             const PoolProblem& problem) const;

 private:
  // Vectors of results worked on at once. 0 derives it from the form.
  Knob rows_{"rows", 0, 0, 8};
  // The size of a staged tile of rows.
  Knob tile_kib_{"tile_kib", 8, 8, 32};
  // Input below which a task is not split; so also the size at which a second thread wakes.
  Knob task_kib_{"task_kib", 32, 8, 16384};
  // How far ahead the forms without a tile prefetch the source and the output, or 0 for not at all.
  Knob prefetch_bytes_{"prefetch_bytes", 0, 0, 65536};
  // How far ahead the forms with a tile do.
  Knob tile_prefetch_bytes_{"tile_prefetch_bytes", 2048, 0, 65536};
};

}  // namespace sylvite::gen
