// Histograms on a CPU: each task counts into tables of its own, and then adds them to the output.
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
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 256, 1, 16384};
};

}  // namespace sylvite::gen
