#include "schedules/cuda/windows_schedule.h"

#include "schedules/cuda/shared_windows.h"
#include "schedules/cuda/sliding_windows.h"
#include "schedules/cuda/window_columns.h"
#include "schedules/lowering/branches.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kChannelLanes = 4;  // The runtime has checked that they are aligned.

void in_registers(LaneStage& stage, const LoopLevel& level) {
  place_lanes(stage.func, level, stage.lanes, stage.rows);
  stage.func.store_in(MemoryType::Register);
}

}  // namespace

Func WindowsSchedule::realize(const WindowArguments& in, const Lowering& lowering) const {
  WindowStages s = walk_by_channels(in, {1, 1, 0, warps_ * kWarp});
  Stage store = s.output.update().allow_race_conditions().never_partition_all();
  store.gpu_blocks(s.place.task).gpu_threads(s.place.item).unroll(s.place.row);
  const LoopLevel vector(s.output, s.place.vector);
  in_registers(s.results, vector);
  in_registers(s.totals, vector);
  in_registers(s.chain, {s.totals.func, s.totals.func.rvars().front()});
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

Func WindowsSchedule::realize(const WindowArguments& in, const PoolForm& form,
                              const Lowering& lowering) const {
  if (form.loops == PoolLoops::wide_windows)
    return write_shared_windows(in, 2 * kWarp * power_of_two_within(warps_), lowering);
  if (form.loops == PoolLoops::sliding_windows) return write_sliding_windows(in, lowering);
  if (form.loops == PoolLoops::definition) return realize(in, lowering);
  const bool takes_four = form.loops == PoolLoops::small_windows;
  // Small elements need more rows to share what a thread does first. 7 divides a network's sides.
  const bool takes_many = form.stride == 1 && in.src.type().bytes() < 4;
  const WindowColumn column{takes_four ? kChannelLanes : 1,
                            result_vectors_.or_if_zero(takes_four   ? 2
                                                       : takes_many ? 7
                                                                    : 4),
                            form.stride};
  return write_window_columns(in, column, warps_ * kWarp, lowering);
}

}  // namespace sylvite::gen
