// resize and preprocess on CUDA: a thread for a few output pixels, with its block's weights in
// shared memory.
#pragma once

#include "schedules/fused/resample_blocks.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class ResampleSchedule {
 public:
  // There are no tiles here, so `by_tiles` must be false.
  void write(Code& code, const ResizeJob& job, bool by_tiles, const Halide::Target& target) const;
  void write(Code& code, const PreprocessJob& job, bool by_tiles,
             const Halide::Target& target) const;
  // `zero` is an i32 that no compiler can know to be 0.
  static void finish(Code& code, const std::vector<std::string>& buffers, const Expr& zero,
                     const Lowering& lowering);

 private:
  BlockRunner runner(Code& code) const;

  // Warps in a block.
  Knob block_rows_{"block_rows", 8, 2, 8};
};

}  // namespace sylvite::gen
