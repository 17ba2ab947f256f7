// Integrals on CUDA: a block for each band, and a thread for each column of a tile, so that every
// load and store is coalesced. The scan along the rows goes through shared memory.
#pragma once

#include "generators/scan/scan.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class ScanSchedule {
 public:
  ScanBlocking blocking(const ScanArguments& arguments, bool narrow,
                        const Halide::Target& target) const;
  void apply(const Halide::Pipeline& pipeline, ScanStages& stages, const ScanBlocking& blocking,
             const Halide::ImageParam& src) const;

 private:
  // A tile's height. At 8 rows, two stages of 256 columns of f64 take 32 KB of shared memory.
  Knob tile_height_{"tile_height", 8, 1, 8};
  // Bands whose last rows a thread loads at once.
  Knob band_group_{"band_group", 16, 1, 16};
};

}  // namespace sylvite::gen
