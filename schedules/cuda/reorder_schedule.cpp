#include "schedules/cuda/reorder_schedule.h"

namespace sylvite::gen {

Halide::Func ReorderSchedule::realize(const Tensor& tensor, TensorOrder, TensorOrder to) const {
  ReorderStages s = store_in(to, tensor, {32 * warps_, 1});
  const ReorderStages::Update& loops = s.updates.front();
  s.output.update()
      .allow_race_conditions()
      .reorder(loops.channel, loops.item, loops.pixel, loops.task)
      .unroll(loops.channel)
      .gpu_threads(loops.pixel)
      .gpu_blocks(loops.task)
      .never_partition_all();
  return s.output;
}

}  // namespace sylvite::gen
