// resize and preprocess on x86 and NEON: a row at a time where windows are short, and otherwise by
// tiles that are transposed between their two passes.
#pragma once

#include "schedules/cpu/resample_tiles.h"
#include "schedules/fused/resample_blocks.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class ResampleSchedule {
 public:
  // Without `by_tiles`, it takes windows of any length, an element at a time.
  void write(Code& code, const ResizeJob& job, bool by_tiles, const Halide::Target& target) const;
  void write(Code& code, const PreprocessJob& job, bool by_tiles,
             const Halide::Target& target) const;
  static void finish(Code& code, const std::vector<std::string>& buffers, const Lowering& lowering);

 private:
  TileBlocking blocking(const Halide::Target& target) const;

  // The elements of a row of the source, or of the output if it has more, that a tile aims for.
  Knob piece_elements_{"piece_elements", 512, 64, 1024};
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
  // 1 to prefetch the next rows of the source and of the output.
  Knob prefetches_tiles_{"prefetches_tiles", 1, 0, 1};
};

}  // namespace sylvite::gen
