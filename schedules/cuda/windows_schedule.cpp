#include "schedules/cuda/windows_schedule.h"

#include "schedules/cuda/shared_windows.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/branches.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kChannelLanes = 4;  // The runtime has checked that they are aligned.

void in_registers(LaneStage& stage, const LoopLevel& level) {
  const Var lane = stage.func.args()[0];
  for (Stage step : place_lanes(stage.func, level, stage.lanes, stage.rows)) {
    if (stage.lanes > 1) step.vectorize(lane);
  }
  stage.func.store_in(MemoryType::Register);
}

// A thread for each item.
Func place_items(WindowStages s, const Image& src, const Lowering& lowering) {
  Stage store = s.output.update().allow_race_conditions().never_partition_all();
  store.gpu_blocks(s.place.task).gpu_threads(s.place.item).unroll(s.place.row);
  const LoopLevel vector(s.output, s.place.vector);
  in_registers(s.results, vector);
  in_registers(s.totals, vector);
  if (s.chain.func.defined()) in_registers(s.chain, {s.totals.func, s.totals.func.rvars().front()});
  if (s.far.defined()) s.totals.func.update(2).unroll(s.far.x);
  if (s.results.lanes > 1) {
    store.vectorize(s.place.lane);
    declare_vectors_aligned(lowering, {src.as<Loaded>()->buffer.name(), s.output.name()});
  }
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace

Func WindowsSchedule::realize(const WindowArguments& in, const Lowering& lowering) const {
  return place_items(walk_by_channels(in, {1, 1, 0, warps_ * kWarp}), in.src, lowering);
}

Func WindowsSchedule::realize(const WindowArguments& in, const PoolForm& form,
                              const Lowering& lowering) const {
  if (form.loops == PoolLoops::wide_windows)
    return write_shared_windows(in, 2 * kWarp * power_of_two_within(warps_), lowering);
  if (form.loops == PoolLoops::definition) return realize(in, lowering);
  const bool takes_four = form.loops == PoolLoops::small_windows;
  const WindowBlocking blocking{takes_four ? kChannelLanes : 1,
                                result_vectors_.or_if_zero(takes_four ? 2 : 4), 0, warps_ * kWarp};
  return place_items(pool_small_windows(in, blocking, form.stride), in.src, lowering);
}

}  // namespace sylvite::gen
