#include "schedules/cuda/remap_schedule.h"

#include "schedules/cuda/machine.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// The grid has one dimension, since the others stop at 65535 blocks.
void launch_in_tiles(Stage stage, const Var& x, const Var& y, int warps, int thread_rows,
                     TailStrategy rows_tail) {
  const Var across("across"), down("down"), block("block"), row("row");
  stage.split(x, across, x, kWarp, TailStrategy::GuardWithIf)
      .split(y, y, row, thread_rows, rows_tail)
      .split(y, down, y, warps, TailStrategy::GuardWithIf)
      .reorder(row, x, y, across, down)
      .fuse(across, down, block)
      .unroll(row)
      .gpu_blocks(block)
      .gpu_threads(x, y)
      .never_partition_all();
}

}  // namespace

Func RemapSchedule::realize(const RemapArguments& in, const Lowering&) const {
  RemapStages s = remap_fixed_channels(in, {32, false});
  // The runtime sends outputs of under four rows to the definition.
  launch_in_tiles(s.output, s.x, s.y, warps_, thread_rows_, TailStrategy::ShiftInwards);
  const LoopLevel thread(s.output, s.x);
  const auto in_registers = [&](Func& stage) {
    stage.compute_at(thread).store_in(MemoryType::Register).unroll(s.y).bound_extent(s.x, 1);
  };
  in_registers(s.located);
  s.located.specialize(in.planned);
  // Every load comes before the first store, which might otherwise alias it.
  in_registers(s.sampled);
  s.sampled.unroll(s.channel);
  s.output.unroll(s.channel);
  return s.output;
}

void RemapSchedule::place_plan(Func plan, const Var& x, const Var& y) const {
  launch_in_tiles(plan, x, y, warps_, 1, TailStrategy::GuardWithIf);
}

}  // namespace sylvite::gen
