#include "schedules/cpu/columns_schedule.h"

#include "schedules/cpu/prefetch.h"
#include "schedules/cpu/stack.h"
#include "schedules/placement.h"

namespace sylvite::gen {

using namespace Halide;

ColumnBlocking ColumnsSchedule::blocking(Type type, bool scalar, const Target& target) const {
  const int lanes = scalar ? 1 : target.natural_vector_size(type);
  return {lanes, scalar ? 1 : strip_units_ * 64 / lanes, power_of_two_within(group_rows_),
          0,     task_kib_ * 1024 / type.bytes(),        true};
}

void ColumnsSchedule::apply(const Pipeline& pipeline, ColumnStages& s,
                            const ColumnBlocking& blocking, const ImageParam& src,
                            const Target&) const {
  Stage store =
      s.output.update().allow_race_conditions().never_partition_all().parallel(s.place.task);
  const auto for_strip = [&](Func& func, const LoopLevel& level) {
    func.compute_at(level).store_in(MemoryType::Stack);
    func.bound(s.lane, 0, blocking.lanes).bound(s.vector, 0, blocking.strip_vectors);
    func.bound_extent(s.item, 1).bound_extent(s.task, 1);
  };
  for_strip(s.totals, {s.output, s.place.item});
  for_strip(s.runs, {s.totals, s.merges.y});
  s.runs.bound_extent(s.run, 1);
  s.totals.update().reorder(s.lane, s.merges.x, s.merges.y);
  s.runs.update(0).reorder(s.lane, s.groups.x, s.groups.y, s.groups.z).unroll(s.groups.x);
  s.runs.update(1).reorder(s.lane, s.rest.x, s.rest.y);
  for (Stage stage :
       {Stage(s.totals), s.totals.update(), Stage(s.runs), s.runs.update(0), s.runs.update(1)}) {
    stage.never_partition_all();
    if (blocking.lanes > 1) stage.vectorize(s.lane);
  }
  if (blocking.lanes > 1) store.vectorize(s.place.lane);
  keep_large_stages_on_stack(pipeline);
  if (prefetch_rows_ == 0) return;
  const Expr pitch = cast<int64_t>(src.dim(1).stride()) * src.type().bytes();
  prefetch_ahead(pipeline, s.groups.z, {src}, pitch * prefetch_rows_.value());
}

}  // namespace sylvite::gen
