// Histograms on CUDA: one launch clears the counts, and another adds to them.
#pragma once

#include "schedules/fused/counts.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class HistogramSchedule {
 public:
  void write(Code& code, const CountJob& job, const Halide::Target& target) const;
  // For work that one thread does.
  static void write_alone(Code& code, const Code::Body& body);

 private:
  // The pixels that a thread counts, unless there would be over 1024 blocks.
  Knob thread_pixels_{"thread_pixels", 32, 1, 1024};
};

}  // namespace sylvite::gen
