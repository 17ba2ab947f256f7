#include "schedules/cpu/reorder_schedule.h"

namespace sylvite::gen {

Halide::Func ReorderSchedule::realize(const Tensor& tensor, TensorOrder from,
                                      TensorOrder to) const {
  ReorderStages s = store_in(to, tensor, {256, task_items_});
  Halide::Stage move = s.output.update().allow_race_conditions().never_partition_all();
  move.parallel(s.task);
  if (from != TensorOrder::channels_first && to != TensorOrder::channels_first) {
    move.vectorize(s.channel);
  } else {
    move.unroll(s.channel).vectorize(s.pixel, 16 / s.output.type().bytes());
  }
  return s.output;
}

}  // namespace sylvite::gen
