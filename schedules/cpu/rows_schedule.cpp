#include "schedules/cpu/rows_schedule.h"

#include "schedules/cpu/prefetch.h"
#include "schedules/cpu/shuffles.h"
#include "schedules/cpu/x86_widths.h"
#include "schedules/placement.h"

namespace sylvite::gen {

using namespace Halide;

RowBlocking RowsSchedule::blocking(const Fold& sum, const RowArguments& arguments,
                                   const Target& target) const {
  const Type element = arguments.src.type();
  RowBlocking blocking;
  blocking.lanes = target.natural_vector_size(UInt(32));
  if (sum.is_widening_sum() && arguments.channels == 1 && !arguments.is_tiny)
    blocking.group = 4 / element.bytes();
  const int longest = std::min(power_of_two_within(batch_), sum.max_batch());
  if (longest > 4) blocking.batches = {4, 1};
  if (longest > 1) blocking.batches.insert(blocking.batches.begin(), longest);
  blocking.task_elements = task_kib_ * 1024 / element.bytes();
  return blocking;
}

void RowsSchedule::apply(const Pipeline& pipeline, RowStages& s, const RowBlocking& blocking,
                         const ImageParam& src, const Target& target) const {
  s.output.update().allow_race_conditions().never_partition_all().parallel(s.place.z).vectorize(
      s.place.x);
  const LoopLevel block(s.output, s.place.y);
  const int block_rows = 1 << s.merges.size();
  s.rows.compute_at(block).bound(s.lane, 0, blocking.lanes).bound(s.row, 0, block_rows);
  s.rows.bound_extent(s.block, 1).vectorize(s.lane);
  std::vector<Func> shuffled = {s.rows};
  for (MergeLevel& level : s.merges) {
    compute_one(level.func, block, s.lane, level.extent)
        .vectorize(s.lane, blocking.lanes)
        .unroll(s.lane);
    shuffled.push_back(level.func);
  }

  compute_one(s.sums, {s.rows, s.row}, s.lane, blocking.lanes).vectorize(s.lane);
  for (int i = 0; i < s.sums.num_update_definitions(); ++i) {
    const std::vector<RVar> step = s.sums.rvars(i);
    Stage update = s.sums.update(i).reorder(step[0], s.lane, step[1]).never_partition_all();
    update.vectorize(s.lane);
    if (blocking.group > 1) update.atomic().vectorize(step[0]);
  }
  shuffle_in_registers(pipeline, shuffled, blocking.lanes);
  prefetch_ahead(pipeline, s.row, {src}, prefetch_bytes_);
  omit_prefetches_on_amd(pipeline, s.row, target);
  add_neighbours_in_place(pipeline, target);
}

}  // namespace sylvite::gen
