#include "schedules/cuda/tiles.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

void in_registers(Func& func, const LoopLevel& level, const ChainStages& s, int rows) {
  func.compute_at(level).store_in(MemoryType::Register).bound(s.row, 0, rows).unroll(s.row);
  func.bound_extent(s.element, 1).bound_extent(s.group, 1).bound_extent(s.tile, 1);
}

void place_sums(StencilSums& stencil, const LoopLevel& thread, const ChainStages& s, int rows) {
  in_registers(stencil.sums, thread, s, rows);
  for (int i = 0; i < stencil.sums.num_update_definitions(); ++i) {
    const StencilSums::Update& update = stencil.updates[i];
    stencil.sums.update(i).reorder(s.row, update.taps.x, update.taps.y).unroll(s.row);
    if (update.has_constant_height) stencil.sums.update(i).unroll(update.taps.x);
  }
  Func& columns = stencil.column_sums;
  if (!columns.defined()) return;
  in_registers(columns, {stencil.sums, stencil.updates.back().taps.y}, s, rows);
  columns.update().reorder(s.row, columns.rvars().front()).unroll(s.row);
}

}  // namespace

// A thread keeps its column while it walks down, so it works out that column's source once.
void share_in_block(Func& func, const LoopLevel& block, const Expr& width, const Expr& height,
                    const TileBlocking& blocking) {
  const std::vector<Var> vars = func.args();
  const Var pass("pass"), step("step"), thread("thread");
  std::vector<VarOrRVar> order = {step, pass};
  for (size_t i = 2; i < vars.size(); ++i) {
    func.bound_storage(vars[i], 1);
    order.emplace_back(vars[i]);
  }
  order.insert(order.end(), {vars[0], vars[1]});
  func.compute_at(block)
      .store_in(MemoryType::GPUShared)
      .bound_storage(vars[0], width)
      .bound_storage(vars[1], height)
      .split(vars[0], pass, vars[0], blocking.width, TailStrategy::GuardWithIf)
      .split(vars[1], step, vars[1], blocking.height / blocking.group_rows,
             TailStrategy::GuardWithIf)
      .reorder(order)
      .fuse(vars[0], vars[1], thread)
      .gpu_threads(thread)
      .never_partition_all();
}

void place_chain(ChainStages& s, const LoopLevel& block, const TileBlocking& blocking) {
  const RVar across("across"), thread("thread");
  s.output.update()
      .allow_race_conditions()
      .unroll(s.place.row)
      .fuse(s.place.lane, s.place.vector, across)
      .fuse(across, s.place.group, thread)
      .gpu_threads(thread)
      .never_partition_all();
  place_sums(s.stencil, {s.output, thread}, s, blocking.group_rows);
  share_in_block(s.staged.bordered.func, block, s.staged.width, s.staged.height, blocking);
}

}  // namespace sylvite::gen
