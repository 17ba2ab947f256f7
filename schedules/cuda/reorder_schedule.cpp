#include "schedules/cuda/reorder_schedule.h"

namespace sylvite::gen {

void ReorderSchedule::apply(ReorderStages& s, const ReorderArguments&) const {
  s.output.update()
      .allow_race_conditions()
      .reorder(s.channel, s.item, s.pixel, s.task)
      .unroll(s.channel)
      .gpu_threads(s.pixel)
      .gpu_blocks(s.task)
      .never_partition_all();
}

}  // namespace sylvite::gen
