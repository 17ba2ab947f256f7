// Integrals on CUDA, with no scratch. Two launches leave in each band's first row the sums of the
// columns above it. A block then takes each band, with a thread for each column of a tile, and
// scans those sums along the rows by shuffles. So the output is written about once. See also
// thin_scan.h.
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
  // A tile's height.
  Knob tile_height_{"tile_height", 8, 1, 8};
  // Warps that share the bands of a column between them.
  Knob band_group_{"band_group", 16, 1, 16};
};

}  // namespace sylvite::gen
