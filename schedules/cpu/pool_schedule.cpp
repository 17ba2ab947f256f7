#include "schedules/cpu/pool_schedule.h"

#include "schedules/cpu/prefetch.h"
#include "schedules/cpu/shuffles.h"
#include "schedules/cpu/stack.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

void in_registers(LaneStage& stage, const LoopLevel& level) {
  if (!stage.func.defined()) return;
  const std::vector<Var> vars = stage.func.args();
  for (Stage step : place_lanes(stage.func, level, stage.lanes, stage.rows)) {
    if (stage.lanes > 1) step.vectorize(vars[0]);
  }
}

// All but the last `scalar_updates` store vectors, in order, which may overlap.
void store_by_vectors(Func& func, int scalar_updates = 0) {
  for (int i = 0; i < func.num_update_definitions(); ++i) {
    Stage update = func.update(i).allow_race_conditions().never_partition_all();
    if (i < func.num_update_definitions() - scalar_updates) update.vectorize(func.rvars(i).front());
  }
}

void stage_tile(Func& func, const TileStages& s, int scalar_updates) {
  if (!func.defined()) return;
  func.compute_at(s.output, s.each_tile).store_in(MemoryType::Stack);
  func.bound_storage(s.element, s.stored_elements).bound_extent(s.tile, 1).bound_extent(s.task, 1);
  store_by_vectors(func, scalar_updates);
}

}  // namespace

PoolBlocking PoolSchedule::blocking(const PoolProblem& problem) const {
  const PoolForm form = problem.form;
  PoolBlocking blocking;
  if (form != PoolForm::each) {
    blocking.lanes = problem.target.natural_vector_size(problem.arguments.combiner.lane_type());
  }
  if (problem.whole_lines) blocking.lanes = 64 / problem.src.type().bytes();
  const bool has_wide_steps = problem.target.has_feature(Target::AVX512_Skylake);
  if (form == PoolForm::channels) blocking.rows = rows_.or_if_zero(has_wide_steps ? 8 : 4);
  // Rows whose pitch is a power of two share a set of the L1. With four, they overflow its ways.
  if (form == PoolForm::pixels1) blocking.rows = rows_.or_if_zero(3);
  if (form == PoolForm::pixels2) blocking.rows = rows_.or_if_zero(2);
  blocking.task_elements = task_kib_ * 1024 / problem.src.type().bytes();
  blocking.tile_elements =
      tile_kib_ * 1024 / std::min(problem.arguments.combiner.narrow().bytes(), 4);
  return blocking;
}

void PoolSchedule::apply(const Pipeline& pipeline, WindowStages& s,
                         const PoolProblem& problem) const {
  Stage store = s.output.update().allow_race_conditions().never_partition_all();
  store.parallel(s.place.task).unroll(s.place.row);
  if (s.results.lanes > 1) store.vectorize(s.place.lane);
  const LoopLevel vector(s.output, s.place.vector);
  in_registers(s.results, vector);
  for (LaneStage& merge : s.merges) in_registers(merge, vector);
  in_registers(s.totals, vector);
  if (s.chain.func.defined()) in_registers(s.chain, {s.totals.func, s.totals.func.rvars().front()});
  if (s.far.defined()) s.totals.func.update(2).unroll(s.far.x);
  if (problem.form == PoolForm::pairs)
    shuffle_in_registers(pipeline, {s.merges[0].func}, s.results.lanes);
  prefetch_ahead(pipeline, s.place.item, {problem.src}, prefetch_bytes_);
  prefetch_stores(pipeline, s.place.item, s.output, prefetch_bytes_);
}

void PoolSchedule::apply(const Pipeline& pipeline, TileStages& s,
                         const PoolProblem& problem) const {
  store_by_vectors(s.output);
  s.output.update().parallel(s.each_task);
  stage_tile(s.columns, s, s.edges.defined() ? 0 : 1);
  stage_tile(s.windows, s, 0);
  for (int i = 0; i < static_cast<int>(s.column.size()); ++i) {
    in_registers(s.column[i], {s.columns, s.columns.rvars(i)[1]});
  }
  if (s.edges.defined()) store_by_vectors(s.edges.compute_root().store_in(MemoryType::Stack));
  if (s.windows.defined()) in_registers(s.across, {s.windows, s.windows.rvars()[1]});
  keep_large_stages_on_stack(pipeline);
  load_alternate_elements_densely(pipeline, s.columns);
  prefetch_ahead(pipeline, s.each_tile, {problem.src}, tile_prefetch_bytes_);
  prefetch_stores(pipeline, s.each_tile, s.output, tile_prefetch_bytes_);
}

}  // namespace sylvite::gen
