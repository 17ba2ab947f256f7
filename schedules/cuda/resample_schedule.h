// resize and preprocess on CUDA: by tiles, or for the longest windows with a thread for each
// output pixel. resize has kernels of its own for the shortest.
#pragma once

#include "schedules/fused/resample_blocks.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class ResampleSchedule {
 public:
  // One kernel has both ways, so `by_tiles` must be false.
  void write(Code& code, const ResizeJob& job, bool by_tiles, const Halide::Target& target) const;
  void write(Code& code, const PreprocessJob& job, bool by_tiles,
             const Halide::Target& target) const;
  static void finish(Code& code, const std::vector<std::string>& buffers, const Lowering& lowering);

 private:
  BlockRunner runner(Code& code) const;

  // Warps in a block, for the longest windows.
  Knob block_rows_{"block_rows", 8, 2, 8};
};

}  // namespace sylvite::gen
