#include "schedules/cuda/pool_schedule.h"

#include "schedules/cuda/aligned_loads.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kWarp = 32;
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

void schedule_span(WindowStages& s, int warps) {
  s.output.update()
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

}  // namespace

PoolBlocking PoolSchedule::blocking(const PoolProblem& problem) const {
  PoolBlocking blocking;
  blocking.task_items = warps_ * kWarp;
  if (problem.form == PoolForm::span) {
    blocking.lanes = kWarp;
    blocking.task_items = warps_;
  } else if (problem.form == PoolForm::pixels1 || problem.form == PoolForm::pixels2) {
    blocking.lanes = kChannelLanes;
    blocking.rows = rows_.or_if_zero(2);
  } else if (problem.form != PoolForm::each) {
    blocking.rows = rows_.or_if_zero(4);
  }
  return blocking;
}

void PoolSchedule::apply(const Pipeline& pipeline, WindowStages& s,
                         const PoolProblem& problem) const {
  Stage store = s.output.update().allow_race_conditions().never_partition_all();
  store.gpu_blocks(s.place.task);
  if (problem.form == PoolForm::span) return schedule_span(s, warps_);

  store.gpu_threads(s.place.item).unroll(s.place.row);
  if (s.results.lanes > 1) store.vectorize(s.place.lane);
  const LoopLevel vector(s.output, s.place.vector);
  in_registers(s.results, vector);
  in_registers(s.totals, vector);
  if (s.chain.func.defined()) {
    in_registers(s.chain, {s.totals.func, s.totals.func.rvars().front()});
  } else {
    s.totals.func.update(2).unroll(s.totals.func.rvars(2).front());
  }
  declare_vectors_aligned(pipeline, {problem.src.name(), s.output.name()});
}

}  // namespace sylvite::gen
