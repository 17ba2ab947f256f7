// Histograms on a CPU: each task counts into tables of its own, and then adds them to the output.
#pragma once

#include "schedules/fused/counts.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class HistogramSchedule {
 public:
  void write(Code& code, const CountJob& job, const Halide::Target& target) const;
  // For work that one thread does.
  static void write_alone(Code&, const Code::Body& body) { body(); }

 private:
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 256, 1, 16384};
};

}  // namespace sylvite::gen
