// Integrals on x86 and NEON. A tile is scanned in registers, by shuffles. Its rows hide the time
// that each takes to read back the last tile's store.
#pragma once

#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"
#include "schedules/nests/scan_nest.h"

namespace sylvite::gen {

class ScanSchedule {
 public:
  // `fixed_width` is a tile's, for narrow images, or 0 for the knob's.
  Halide::Func realize(const ScanArguments& in, int fixed_width, const Lowering& lowering) const;

 private:
  // A tile's width, rounded down to a power of two. 0 derives it from the vector's.
  Knob tile_width_{"tile_width", 0, 0, 64};
  // A tile's height.
  Knob tile_height_{"tile_height", 4, 1, 8};
  // How many columns ahead to prefetch the source and the output, or 0 for not at all.
  Knob prefetch_columns_{"prefetch_columns", 256, 0, 4096};
};

}  // namespace sylvite::gen
