// Integrals on CUDA: a block for each band, and a thread for each column of a tile, so that every
// load and store is coalesced. The scan along the rows goes through shared memory.
#pragma once

#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"
#include "schedules/nests/scan_nest.h"

namespace sylvite::gen {

class ScanSchedule {
 public:
  // `fixed_width` is for a CPU.
  Halide::Func realize(const ScanArguments& in, int narrow, const Lowering& lowering) const;

 private:
  // A tile's height. At 8 rows, two stages of 256 columns of f64 take 32 KB of shared memory.
  Knob tile_height_{"tile_height", 8, 1, 8};
  // Bands whose last rows a thread loads at once.
  Knob band_group_{"band_group", 16, 1, 16};
};

}  // namespace sylvite::gen
