#include "schedules/nests/fold_tiling.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

int log2_of(int power_of_two) {
  return __builtin_ctz(power_of_two);
}

// Shift counts are unsigned, or Halide would test each one's sign.
Expr log2_up(const Expr& count) {
  return 31 - count_leading_zeros(u32(max(count, 1)) * 2 - 1);
}

// In u32, where rounding up a count of at most 2^31 - 1 cannot overflow.
Expr shifted_up(const Expr& count, const Expr& shift) {
  return i32((u32(count) + ((u32(1) << shift) - 1)) >> shift);
}

// `value - subtrahend`, or 0 if that would be negative.
Expr excess(const Expr& value, const Expr& subtrahend) {
  return max(value, subtrahend) - subtrahend;
}

}  // namespace

Tiling::Tiling(const Expr& row_length, const Expr& height, const FoldBlocking& blocking,
               int max_steps)
    : ragged(row_length % blocking.unit()),
      height_(height),
      whole_units_(row_length / blocking.unit()) {
  const Expr units = divided_up(row_length, blocking.unit());
  const Expr slot_shift = u32(log2_of(blocking.slots));
  const int task_shift = log2_of(blocking.task_steps);
  Expr step_shift = u32(std::min(task_shift, log2_of(max_steps)));

  across_shift_ = u32(0);
  if (blocking.slots > 1) {
    // Slots spread along a row only as far as a short image forces them to.
    const Expr wanted = max(excess(slot_shift, log2_up(height)), log2_of(blocking.min_row_slots));
    across_shift_ = deferred(min(log2_up(units), wanted, slot_shift));
    // Once there are tasks enough, longer runs mean fewer merges.
    const Expr steps = u32(units) * u32(height) / (blocking.slots * blocking.max_tasks);
    step_shift = deferred(clamp(log2_up(i32(steps) + 1), step_shift, log2_of(max_steps)));
  }
  down_shift_ = slot_shift - across_shift_;
  column_shift = deferred(min(excess(log2_up(units), across_shift_), step_shift));
  row_shift = deferred(step_shift - column_shift);
  max_columns = deferred(1 << column_shift);
  max_rows = deferred(1 << row_shift);

  segments_ = deferred(shifted_up(units, column_shift + across_shift_));
  blocks = deferred(segments_ * shifted_up(height_, row_shift + down_shift_));
  blocks_per_task = deferred(
      max(divided_up(blocks, blocking.max_tasks), std::max(blocking.task_steps / max_steps, 1)));
  // A small call would notice the wait for a division.
  tasks = deferred(branch(blocks_per_task == 1, blocks, divided_up(blocks, blocks_per_task)));
}

Tiling::Tiling(const Expr& row_length, const Expr& height, const FoldBlocking& blocking,
               int max_steps, const Expr& parts)
    : ragged(row_length % blocking.unit()),
      max_rows(1),
      row_shift(u32(0)),
      tasks(height * parts),
      height_(height),
      whole_units_(row_length / blocking.unit()),
      across_shift_(u32(log2_of(blocking.slots))),
      down_shift_(u32(0)) {
  const Expr part_units = divided_up(divided_up(row_length, blocking.unit()), parts);
  column_shift = deferred(min(excess(log2_up(part_units), across_shift_), log2_of(max_steps)));
  max_columns = deferred(1 << column_shift);
  blocks_per_task = deferred(shifted_up(part_units, column_shift + across_shift_));
  segments_ = deferred(blocks_per_task * parts);
  blocks = deferred(segments_ * height);
}

Tiling::Share Tiling::share(const Expr& slot, const Expr& block) const {
  const Expr band = Divisor(max(segments_, 1)).quotient(u32(block));
  const Expr segment = u32(block) - band * u32(segments_);
  const Expr across = u32(slot) & ((u32(1) << across_shift_) - 1);

  Share share;
  share.unit_stride = deferred(1 << across_shift_);
  share.y_stride = deferred(1 << down_shift_);
  share.first_unit = deferred(i32((segment << (column_shift + across_shift_)) + across));
  share.first_y = deferred(i32((band << (row_shift + down_shift_)) + (u32(slot) >> across_shift_)));
  share.rows = deferred(min(shifted_up(max(height_ - share.first_y, 0), down_shift_), max_rows));
  share.whole_columns = deferred(
      min(shifted_up(max(whole_units_ - share.first_unit, 0), across_shift_), max_columns));
  const Expr has_ragged_unit = ragged > 0 && share.whole_columns < max_columns &&
                               share.unit(share.whole_columns) == whole_units_;
  share.ragged_rows = deferred(select(has_ragged_unit, share.rows, 0));
  return share;
}

}  // namespace sylvite::gen
