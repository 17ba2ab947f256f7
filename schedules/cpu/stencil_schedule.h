// A stencil whose window is an argument, on x86 and NEON. Its input is staged on the stack a tile
// at a time, and then summed in a block of registers four rows tall.
#pragma once

#include "schedules/cpu/tiles.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class StencilSchedule {
 public:
  Halide::Func realize(const Image& image, const Lowering& lowering) const;

  // For a fast path that takes the same tiles.
  TileBlocking blocking(Type sum, const Halide::Target& target) const;
  int tiles_in_task() const;

 private:
  // A tile's width, in units of 64 elements.
  Knob tile_units_{"tile_units", 8, 1, 8};
  // A tile's height, in groups of four rows.
  Knob tile_groups_{"tile_groups", 8, 1, 16};
  // Vectors of sums in each row of the block, rounded down to a power of two. 0 derives it.
  Knob vectors_{"vectors", 0, 0, 4};
  // Output elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
};

}  // namespace sylvite::gen
