// Histograms on CUDA: one launch clears the counts, and another adds to them.
#pragma once

#include "schedules/fused/counts.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class HistogramSchedule {
 public:
  void write(Code& code, const CountJob& job, const Halide::Target& target) const;
  static void write_levels(Code& code, const Array& counts, const Expr& bins,
                           const std::function<void(const LevelLoops&)>& body);

 private:
  // The pixels that a thread counts, unless there would be over 1024 blocks. It takes twice as many
  // of u8, which it loads 16 bytes at a time.
  Knob thread_pixels_{"thread_pixels", 16, 1, 1024};
};

}  // namespace sylvite::gen
