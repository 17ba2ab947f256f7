#include "schedules/cuda/scan_schedule.h"

#include "schedules/lowering/coherent_loads.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kThreads = 256;

void in_registers(Func& func, const LoopLevel& level, int rows) {
  const std::vector<Var> vars = func.args();
  for (size_t i = 0; i < vars.size(); ++i) {
    if (i != 1) func.bound_extent(vars[i], 1);
  }
  func.compute_at(level).store_in(MemoryType::Register).bound(vars[1], 0, rows).unroll(vars[1]);
}

void schedule_pass(ScanStages& s, ScanPass& pass) {
  with_independent(s.output, pass.update, pass.x)
      .allow_race_conditions()
      .never_partition_all()
      .reorder(pass.y, pass.x)
      .unroll(pass.y)
      .gpu_threads(pass.x)
      .gpu_blocks(pass.band);
  // The last level stays in registers, on its way to the output.
  std::vector<Func> shared = {pass.columns.in()};
  shared.insert(shared.end(), pass.levels.begin(), pass.levels.end() - 1);
  for (Func& stage : shared) {
    place_lanes(stage, {s.output, pass.segment}, kThreads, pass.rows);
    stage.store_in(MemoryType::GPUShared).reorder(s.y, s.x).gpu_threads(s.x);
  }
  in_registers(pass.columns, {shared[0], s.x}, pass.rows);
  if (!pass.columns.has_update_definition()) return;
  pass.columns.update().unroll(pass.columns.rvars().front(), 8, TailStrategy::GuardWithIf);
}

}  // namespace

Func ScanSchedule::realize(const ScanArguments& in, int, const Lowering& lowering) const {
  ScanStages s = scan_by_tiles(in, {kThreads, tile_height_, 4, true, band_group_});
  const RVar block("block"), thread("thread");
  s.output.update(0)
      .allow_race_conditions()
      .never_partition_all()
      .split(s.border.x, block, thread, kThreads, TailStrategy::GuardWithIf)
      .reorder(s.border.y, thread, block)
      .unroll(s.border.y)
      .gpu_blocks(block)
      .gpu_threads(thread);
  with_independent(s.output, 2, s.carry.x)
      .allow_race_conditions()
      .never_partition_all()
      .reorder(s.carry.y, s.carry.z, s.carry.x)
      .unroll(s.carry.y)
      .gpu_threads(s.carry.x)
      .gpu_blocks(s.carry.w);
  in_registers(s.loaded, {s.output, s.carry.z}, band_group_);
  schedule_pass(s, s.last_rows);
  schedule_pass(s, s.other_rows);
  load_through_output(lowering, in.written.name(), s.output.name());
  return s.output;
}

}  // namespace sylvite::gen
