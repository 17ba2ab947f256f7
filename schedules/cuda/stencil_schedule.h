// A stencil whose window is an argument, on CUDA: one launch. A block stages its tile in shared
// memory, and each thread sums a few columns of rows, which share their loads.
#pragma once

#include "schedules/cuda/tiles.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class StencilSchedule {
 public:
  Halide::Func realize(const Image& image, const Lowering& lowering) const;

  // For the fast path that takes two passes.
  TileBlocking blocking() const;

 private:
  // Rows that each thread sums. A tile is thread_rows * groups high.
  Knob thread_rows_{"thread_rows", 8, 2, 8};
  // Groups of rows in a tile. At 32 rows in all, the largest taps need 45 KB of shared memory.
  Knob groups_{"groups", 4, 1, 4};
};

}  // namespace sylvite::gen
