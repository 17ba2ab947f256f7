#include "schedules/cpu/short_rows_schedule.h"

#include "generators/pipeline/values.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/shuffles.h"
#include "schedules/lowering/x86_widths.h"
#include "schedules/placement.h"

namespace sylvite::gen {

using namespace Halide;

RowBlocking ShortRowsSchedule::blocking(const RowArguments& in, const Target& target) const {
  const Fold& sum = *in.sums.of_line.fold;
  const Image& src = in.sums.of_line.terms;
  const Type element = src.type();
  RowBlocking blocking;
  blocking.lanes = target.natural_vector_size(UInt(32));
  if (sum.is_widening_sum() && Internal::is_const_one(src.extent().channels) && !in.is_tiny)
    blocking.group = 4 / element.bytes();
  const int longest = std::min(power_of_two_within(batch_), sum.max_batch());
  if (longest > 4) blocking.batches = {4, 1};
  if (longest > 1) blocking.batches.insert(blocking.batches.begin(), longest);
  blocking.task_elements = task_kib_ * 1024 / element.bytes();
  return blocking;
}

Func ShortRowsSchedule::realize(const RowArguments& in, const Lowering& lowering) const {
  const Image& src = in.sums.of_line.terms;
  const RowBlocking blocking = this->blocking(in, lowering.target());
  RowStages s = sum_rows(in, blocking);
  s.output.update().allow_race_conditions().never_partition_all().parallel(s.place.z).vectorize(
      s.place.x);
  const LoopLevel block(s.output, s.place.y);
  const int block_rows = 1 << s.merges.size();
  s.rows.compute_at(block).bound(s.lane, 0, blocking.lanes).bound(s.row, 0, block_rows);
  s.rows.bound_extent(s.block, 1).vectorize(s.lane);
  std::vector<Func> shuffled = {s.rows};
  int extent = blocking.lanes * block_rows;
  for (Func& level : s.merges) {
    extent /= 2;
    compute_one(level, block, s.lane, extent).vectorize(s.lane, blocking.lanes).unroll(s.lane);
    shuffled.push_back(level);
  }

  compute_one(s.sums, {s.rows, s.row}, s.lane, blocking.lanes).vectorize(s.lane);
  for (int i = 0; i < s.sums.num_update_definitions(); ++i) {
    const std::vector<RVar> step = s.sums.rvars(i);
    Stage update = s.sums.update(i).reorder(step[0], s.lane, step[1]).never_partition_all();
    update.vectorize(s.lane);
    if (blocking.group > 1) update.atomic().vectorize(step[0]);
  }
  shuffle_in_registers(lowering, shuffled, blocking.lanes);
  if (prefetch_bytes_ > 0 && block_rows > 1) {
    prefetch_ahead(lowering, s.row, streams_of({src}), prefetch_bytes_);
    omit_prefetches_on_amd(lowering, s.row);
  }
  if (blocking.group > 1 && src.type().is_uint()) add_neighbours_in_place(lowering);
  sink_into_branches(lowering);
  return s.output;
}

}  // namespace sylvite::gen
