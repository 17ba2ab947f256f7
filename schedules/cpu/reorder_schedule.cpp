#include "schedules/cpu/reorder_schedule.h"

namespace sylvite::gen {

Halide::Func ReorderSchedule::realize(const Tensor& tensor, TensorOrder from,
                                      TensorOrder to) const {
  ReorderStages s = store_in(to, tensor, {256, task_items_, true});
  const bool has_planes = from == TensorOrder::channels_first || to == TensorOrder::channels_first;
  for (size_t i = 0; i < s.updates.size(); ++i) {
    const ReorderStages::Update& loops = s.updates[i];
    Halide::Stage move =
        s.output.update(static_cast<int>(i)).allow_race_conditions().never_partition_all();
    move.parallel(loops.task);
    if (has_planes) {
      move.unroll(loops.channel).vectorize(loops.pixel, 16 / s.output.type().bytes());
    } else {
      loops.has_whole_blocks ? move.vectorize(loops.channel) : move.unroll(loops.channel);
    }
  }
  return s.output;
}

}  // namespace sylvite::gen
