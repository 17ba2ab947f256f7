// Pooling on CUDA: one launch. A thread takes an element or four channels, of a few rows; a warp
// takes a wide window.
#pragma once

#include <stdexcept>

#include "schedules/knob.h"
#include "schedules/pool_problem.h"

namespace sylvite::gen {

class PoolSchedule {
 public:
  static Arithmetic arithmetic(const Halide::Target&) { return {32, false, true}; }

  PoolBlocking blocking(const PoolProblem& problem) const;
  void apply(const Halide::Pipeline& pipeline, WindowStages& stages,
             const PoolProblem& problem) const;
  // The caches do what a tile would, so variants.cmake builds those forms for CPUs alone.
  void apply(const Halide::Pipeline&, TileStages&, const PoolProblem&) const {
    throw std::invalid_argument("pool's forms that stage a tile have no CUDA schedule");
  }

 private:
  // Warps in a block.
  Knob warps_{"warps", 4, 1, 8};
  // Output rows for each thread. 0 derives it from the form.
  Knob rows_{"rows", 0, 0, 4};
};

}  // namespace sylvite::gen
