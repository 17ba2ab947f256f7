#include "schedules/cpu/columns_schedule.h"

#include "generators/pipeline/values.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/stack.h"
#include "schedules/placement.h"

namespace sylvite::gen {

using namespace Halide;

ColumnBlocking ColumnsSchedule::blocking(Type type, bool scalar, const Expr& shared,
                                         const Target& target) const {
  ColumnBlocking blocking;
  if (!scalar) {
    blocking.lanes = target.natural_vector_size(type);
    const int alone = strip_units_ * 64 / blocking.lanes;
    const int among_threads = std::min(alone, shared_strip_units_ * 64 / blocking.lanes);
    blocking.strip_vectors = alone;
    blocking.strip_limit = select(shared, among_threads, alone);
  }
  blocking.group_rows = power_of_two_within(group_rows_);
  blocking.task_elements = task_kib_ * 1024 / type.bytes();
  blocking.short_rows = scalar ? 128 : 16;  // A processor follows about 16 streams.
  return blocking;
}

Func ColumnsSchedule::realize(const LineStatistic& line, const Bands& bands, bool scalar,
                              const Expr& shared, const Lowering& lowering) const {
  const Image& terms = line.of_line.terms;
  const ColumnBlocking blocking = this->blocking(terms.type(), scalar, shared, lowering.target());
  ColumnStages s = fold_columns(line, bands, blocking);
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
  s.totals.update(1).reorder(s.lane, s.merges.x, s.merges.y);
  s.runs.update(1).reorder(s.lane, s.groups.x, s.groups.y, s.groups.z).unroll(s.groups.x);
  std::vector<Stage> stages = place_lanes(s.tail, {s.output, s.place.vector}, blocking.lanes, 0);
  s.tail.update(0).unroll(s.tail_groups.x);
  stages.insert(stages.end(),
                {s.totals.update(0), s.totals.update(1), s.runs.update(0), s.runs.update(1)});
  for (Stage& stage : stages) {
    stage.never_partition_all();
    if (blocking.lanes > 1) stage.vectorize(s.lane);
  }
  if (blocking.lanes > 1) store.vectorize(s.place.lane);
  keep_large_stages_on_stack(lowering);
  if (!scalar && prefetch_rows_ > 0 && has_source<Loaded>(terms)) {
    for (const ImageParam& stream : streams_of({terms})) {
      const Expr pitch = cast<int64_t>(stream.dim(1).stride()) * stream.type().bytes();
      prefetch_ahead(lowering, s.groups.z, {stream}, pitch * prefetch_rows_.value());
    }
    omit_prefetches_on_amd(lowering, s.groups.z);
  }
  sink_into_branches(lowering);
  return s.output;
}

}  // namespace sylvite::gen
