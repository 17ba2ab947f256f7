// The filters on CUDA: a tile for each block. For the longest windows, a block goes
// down a strip of one channel instead, with its lines in shared memory. The knobs are the strips'.
#pragma once

#include "schedules/fused/filter_lines.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class FilterSchedule {
 public:
  FilterRunner runner(Code& code, const FilterJob& job, const Halide::Target& target) const;
  static void finish(Code& code, const std::vector<std::string>& buffers, const Lowering& lowering);

 private:
  // Warps in a block.
  Knob warps_{"warps", 4, 1, 16};
  // The rows that a block writes, unless its window is higher.
  Knob band_rows_{"band_rows", 8, 1, 256};
};

}  // namespace sylvite::gen
