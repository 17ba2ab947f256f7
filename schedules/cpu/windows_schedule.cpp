#include "schedules/cpu/windows_schedule.h"

#include "schedules/cpu/channel_windows.h"
#include "schedules/cpu/spaced_windows.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/shuffles.h"
#include "schedules/lowering/stack.h"
#include "schedules/nests/cells_nest.h"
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

// Such a source is likely to be in a cache, where prefetches only take time.
Expr is_small(const WindowArguments& in) {
  constexpr float kMostBytes = 4 << 20;
  return cast<float>(in.src_row(in.volumes, 0, 0)) * in.x.size * in.channels *
             in.src.type().bytes() <=
         kMostBytes;
}

}  // namespace

WindowBlocking WindowsSchedule::blocking(const WindowArguments& in, const Target& target) const {
  WindowBlocking blocking;
  blocking.lanes = target.natural_vector_size(in.combiner.lane_type());
  blocking.task_elements = task_kib_ * 1024 / in.src.type().bytes();
  blocking.tile_elements = tile_kib_ * 1024 / std::min(in.combiner.narrow().bytes(), 4);
  return blocking;
}

Func WindowsSchedule::realize(const WindowArguments& in, const Lowering& lowering) const {
  WindowStages s = walk_by_cells(in, blocking(in, lowering.target()));
  const RVar vector("vector"), channel("channel");
  s.output.update().split(s.place.vector, vector, channel, s.totals.lanes,
                          TailStrategy::GuardWithIf);
  in_registers(s.totals, {s.output, vector});
  in_registers(s.merges.front(), {s.output, channel});
  return finish(s, in.src, lowering);
}

Func WindowsSchedule::realize(const WindowArguments& in, const PoolForm& form,
                              const Lowering& lowering) const {
  const Target& target = lowering.target();
  WindowBlocking blocking = this->blocking(in, target);
  switch (form.loops) {
    case PoolLoops::by_channels: {
      blocking.vectors =
          result_vectors_.or_if_zero(target.has_feature(Target::AVX512_Skylake) ? 8 : 4);
      Func output = write_by_channels(in, blocking, prefetch_bytes_, lowering);
      if (prefetch_bytes_ > 0) omit_prefetches_if(lowering, Var("task"), is_small(in));
      return output;
    }
    case PoolLoops::spaced_windows: return write_spaced_windows(in, blocking, lowering);
    case PoolLoops::small_windows:
      if (form.is_deep) blocking.lanes = 64 / in.src.type().bytes();  // A whole cache line.
      // Rows whose pitch is a power of two share a set of the L1. With four, they overflow its
      // ways.
      blocking.vectors = result_vectors_.or_if_zero(form.stride == 1 ? 3 : 2);
      blocking.joins_pixels = form.stride == 1;
      return place(pool_small_windows(in, blocking, form.stride), in.src, lowering);
    case PoolLoops::pairs: {
      WindowStages stages = pool_pairs(in, blocking, form.is_deep);
      shuffle_in_registers(lowering, {stages.merges[0].func}, blocking.lanes);
      Func output = place(stages, in.src, lowering);
      if (prefetch_bytes_ > 0) omit_prefetches_if(lowering, stages.place.item, is_small(in));
      return output;
    }
    case PoolLoops::whole_planes: return place(pool_whole_planes(in, blocking), in.src, lowering);
    case PoolLoops::small_planes: return place(pool_small_planes(in, blocking), in.src, lowering);
    case PoolLoops::row_tiles: {
      const TileStages stages = walk_by_row_tiles(in, blocking, form.stride);
      if (form.stride == 2) load_alternate_elements_densely(lowering, stages.columns);
      return place(stages, in.src, lowering);
    }
    default: return realize(in, lowering);
  }
}

// Places what every form without a tile has in common.
Func WindowsSchedule::finish(WindowStages& s, const Image& src, const Lowering& lowering) const {
  Stage store = s.output.update().allow_race_conditions().never_partition_all();
  store.parallel(s.place.task).unroll(s.place.row);
  if (s.chain.func.defined()) in_registers(s.chain, {s.totals.func, s.totals.func.rvars().front()});
  for (const ImageParam& stream : streams_of({src}))
    prefetch_ahead(lowering, s.place.item, {stream}, prefetch_bytes_);
  if (s.results.lanes > 1) {
    store.vectorize(s.place.lane);
    prefetch_stores(lowering, s.place.item, s.output, prefetch_bytes_);
  }
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

Func WindowsSchedule::place(WindowStages s, const Image& src, const Lowering& lowering) const {
  const LoopLevel vector(s.output, s.place.vector);
  in_registers(s.results, vector);
  for (LaneStage& merge : s.merges) in_registers(merge, vector);
  in_registers(s.totals, vector);
  if (s.far.defined()) s.totals.func.update(2).unroll(s.far.x);
  return finish(s, src, lowering);
}

Func WindowsSchedule::place(TileStages s, const Image& src, const Lowering& lowering) const {
  store_by_vectors(s.output);
  s.output.update().parallel(s.each_task);
  stage_tile(s.columns, s, s.edges.defined() ? 0 : 1);
  stage_tile(s.windows, s, 0);
  stage_tile(s.picked, s, 0);
  for (int i = 0; i < static_cast<int>(s.column.size()); ++i) {
    in_registers(s.column[i], {s.columns, s.columns.rvars(i)[1]});
  }
  if (s.edges.defined()) store_by_vectors(s.edges.compute_root().store_in(MemoryType::Stack));
  if (s.windows.defined()) in_registers(s.across, {s.windows, s.windows.rvars()[1]});
  keep_large_stages_on_stack(lowering);
  prefetch_ahead(lowering, s.each_tile, streams_of({src}), tile_prefetch_bytes_);
  prefetch_stores(lowering, s.each_tile, s.output, tile_prefetch_bytes_);
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
