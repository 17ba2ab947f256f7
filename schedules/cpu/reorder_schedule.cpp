#include "schedules/cpu/reorder_schedule.h"

namespace sylvite::gen {

void ReorderSchedule::apply(ReorderStages& s, const ReorderArguments& arguments) const {
  Halide::Stage move = s.output.update().allow_race_conditions().never_partition_all();
  move.parallel(s.task);
  if (arguments.channels_last) {
    move.vectorize(s.channel);
  } else {
    move.unroll(s.channel).vectorize(s.pixel, 16 / arguments.src.type().bytes());
  }
}

}  // namespace sylvite::gen
