// Fused passes on x86 and NEON. A task goes down a strip of the image a row at a time, and keeps a
// ring of rows of each stage that a window reads. Every other stage stays in registers.
#pragma once

#include "schedules/cpu/fused_rows.h"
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
  RowBlocking blocking(const Fusion& fusion, const Halide::Target& target) const;

  // The most vectors that a stage's values take in a step, rounded down to a power of two. 0 is 4.
  Knob vectors_{"vectors", 0, 0, 8};
  // The vectors of the narrowest type in a step, where that limit allows. 0 is 1, or 2 for a stream
  // on NEON.
  Knob step_vectors_{"step_vectors", 0, 0, 2};
  // What the rings of a strip may take. A wider image is cut into more strips.
  Knob ring_kib_{"ring_kib", 96, 4, 192};
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 64, 1, 16384};
  // How many elements ahead to prefetch the inputs and the outputs; 0 for never.
  Knob prefetch_elements_{"prefetch_elements", 1024, 0, 16384};
};

}  // namespace sylvite::gen
