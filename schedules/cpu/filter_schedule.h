// The filters on a CPU: strips of a band of rows, a line at a time.
#pragma once

#include "schedules/fused/filter_lines.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class FilterSchedule {
 public:
  FilterRunner runner(Code& code, const FilterJob& job, const Halide::Target& target) const;
  static void finish(Code& code, const std::vector<std::string>& buffers, const Lowering& lowering);

 private:
  // The KiB of lines that a strip aims for.
  Knob lines_kib_{"lines_kib", 32, 4, 64};
  // Elements, in thousands, below which a task is not split.
  Knob task_kiloelements_{"task_kiloelements", 128, 1, 16384};
};

}  // namespace sylvite::gen
