#include "schedules/cuda/windows_schedule.h"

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

void share_in_block(Func func, int lanes, const WindowStages& s, int warps) {
  func.compute_at(s.output, s.place.task).store_in(MemoryType::GPUShared);
  func.bound(s.lane, 0, lanes).bound(s.row, 0, 1).bound(s.item, 0, warps);
  func.bound_extent(s.vector, 1).bound_extent(s.x, 1).bound_extent(s.task, 1);
  func.reorder(s.row, s.vector, s.x, s.task, s.lane, s.item).gpu_threads(s.lane, s.item);
}

void place_by_warps(WindowStages& s, int warps) {
  s.output.update()
      .allow_race_conditions()
      .never_partition_all()
      .gpu_blocks(s.place.task)
      .reorder(s.place.row, s.place.vector, s.place.x, s.place.lane, s.place.item)
      .gpu_threads(s.place.lane, s.place.item);
  for (const LaneStage& merge : s.merges) share_in_block(merge.func, merge.lanes, s, warps);
  const Func shared = s.totals.func.in();
  share_in_block(shared, kWarp, s, warps);
  const auto for_thread = [](Func& func, const LoopLevel& level) {
    compute_one(func, level, func.args()[1], 1).store_in(MemoryType::Register);
  };
  for_thread(s.totals.func, {shared, s.lane});
  for_thread(s.chain.func, {s.totals.func, s.totals.func.rvars().front()});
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
  if (form.loops == PoolLoops::wide_windows) {
    WindowStages s = pool_wide_windows(in, {kWarp, 1, 0, warps_});
    place_by_warps(s, warps_);
    sink_into_branches(lowering.where_it_applies());
    return s.output;
  }
  if (form.loops == PoolLoops::definition) return realize(in, lowering);
  const bool takes_four = form.loops == PoolLoops::small_windows;
  const WindowBlocking blocking{takes_four ? kChannelLanes : 1,
                                result_vectors_.or_if_zero(takes_four ? 2 : 4), 0, warps_ * kWarp};
  return place_items(pool_small_windows(in, blocking, form.stride), in.src, lowering);
}

}  // namespace sylvite::gen
