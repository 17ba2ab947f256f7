// Fused passes on CUDA: one launch, and a second of one block if there are statistics to merge.
// With no windows, each thread takes 16 bytes at a time where the rows are aligned. With windows or
// gathers a block takes a tile, and keeps each stage that a window reads in shared memory.
#pragma once

#include "schedules/cuda/fused_blocks.h"
#include "schedules/fused/kernel.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class FusedSchedule {
 public:
  void write(Code& code, const Fusion& fusion, const Halide::Target& target) const;
  // Once every pass has been written.
  void finish(Code& code, const std::vector<Fusion>& fusions,
              const std::vector<std::string>& buffers, const Lowering& lowering) const;

 private:
  // Warps in a block, rounded down to a power of two.
  Knob warps_{"warps", 8, 1, 8};
  // The fewest steps for each thread, with no windows or gathers; twice as many with statistics.
  Knob steps_{"steps", 1, 1, 16};
  // A tile's height, or half of it. It is 64 or 128 pixels wide. Both follow the shared memory
  // needed.
  Knob tile_rows_{"tile_rows", 16, 8, 64};
};

}  // namespace sylvite::gen
