#include "schedules/cuda/reorder_schedule.h"

namespace sylvite::gen {

Halide::Func ReorderSchedule::realize(const Tensor& tensor, TensorOrder, TensorOrder to) const {
  ReorderStages s = store_in(to, tensor, {32 * warps_, 1});
  s.output.update()
      .allow_race_conditions()
      .reorder(s.channel, s.item, s.pixel, s.task)
      .unroll(s.channel)
      .gpu_threads(s.pixel)
      .gpu_blocks(s.task)
      .never_partition_all();
  return s.output;
}

}  // namespace sylvite::gen
