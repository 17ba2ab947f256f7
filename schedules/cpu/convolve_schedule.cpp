#include "schedules/cpu/convolve_schedule.h"

#include "schedules/cpu/prefetch.h"
#include "schedules/cpu/stack.h"
#include "schedules/cpu/x86_widths.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kUnit = 64;  // Elements. Every vector or block of them divides it.
constexpr int kGroupRows = 4;

bool has_32_registers(const Target& target) {
  return target.arch == Target::ARM || target.has_feature(Target::AVX512_Skylake);
}

// Sizes are constant, so that the stage is on the stack, with room for vectors that run over. Rows
// are an odd number of cache lines apart, so that they do not crowd a few of the L1's sets.
void store_for_tile(Func& func, const ConvolveStages& s, int width, int height) {
  const int line = 64 / func.type().bytes();
  func.store_in(MemoryType::Stack)
      .bound_storage(s.element, ((width + line - 1) / line | 1) * line)
      .bound_storage(s.y, height)
      .bound_storage(s.tile_x, 1)
      .bound_storage(s.tile_y, 1);
}

void schedule_bordered(ConvolveStages& s, const LoopLevel& level, int width, int height) {
  Func& bordered = s.bordered.func;
  store_for_tile(bordered.compute_at(level), s, width + 2 * kUnit, height);
  bordered.update(0).allow_race_conditions().vectorize(s.bordered.copy.x).never_partition_all();
  bordered.update(1).reorder(s.y, s.bordered.edge.x).never_partition_all();
}

// `stored` holds what the pass down the columns reads.
void schedule_rows(ConvolveStages& s, const LoopLevel& tile, const ConvolveBlocking& blocking,
                   const ConvolveProblem& problem) {
  const int height = blocking.tile_height + kMaxTaps + 1;
  const int width = blocking.tile_width + 2 * kUnit;
  Func stored = s.packed.defined() ? s.packed : s.passed;
  if (!stored.defined()) {
    schedule_bordered(s, tile, width, height);
    return;
  }

  // The source is copied four rows at a time, so that its loads overlap this stage's work.
  const Var block("block"), chunk("chunk"), member("member");
  const int rows_in_one = s.members == 2 ? 2 : 1;
  const int vector = problem.target.natural_vector_size(stored.type());
  const int lanes = s.across.defined() ? std::min(2 * kUnit, 4 * vector)
                                       : std::max(vector / s.members, s.members == 2 ? 8 : 16);
  store_for_tile(stored.compute_at(tile), s, s.members * width, height / rows_in_one);
  stored.split(s.y, chunk, s.y, kGroupRows / rows_in_one, TailStrategy::GuardWithIf)
      .never_partition_all();
  schedule_bordered(s, {stored, chunk}, width, kGroupRows);
  if (s.members > 1) {
    stored.split(s.element, s.element, member, s.members, TailStrategy::RoundUp).unroll(member);
  }
  stored.split(s.element, block, s.element, lanes, TailStrategy::RoundUp).vectorize(s.element);
  if (!s.across.defined()) return;
  s.across.compute_at(stored, block).vectorize(s.element).unroll(s.y);
  s.across.update()
      .reorder(s.element, s.y, s.across.rvars().front())
      .vectorize(s.element)
      .unroll(s.y);
}

void in_registers(Func& func, const LoopLevel& level, const ConvolveStages& s) {
  func.compute_at(level).bound(s.row, 0, kGroupRows).vectorize(s.element).unroll(s.row);
  func.bound_extent(s.tile_x, 1).bound_extent(s.tile_y, 1);
}

void schedule_sums(ConvolveStages& s, const LoopLevel& block) {
  in_registers(s.sums, block, s);
  for (int i = 0; i < s.sums.num_update_definitions(); ++i) {
    const RDom& tap = s.taps[i];
    Stage update = s.sums.update(i);
    update.reorder(tap.x, s.element, s.row, tap.y, tap.z).vectorize(s.element).unroll(s.row);
    if (s.members > 1) update.atomic().vectorize(tap.x);
    if (i < static_cast<int>(kTunedHeights.size())) update.unroll(tap.y);
  }
  if (!s.column_sums.defined()) return;
  in_registers(s.column_sums, {s.sums, s.taps.back().z}, s);
  s.column_sums.update()
      .reorder(s.element, s.row, s.column_sums.rvars().front())
      .vectorize(s.element)
      .unroll(s.row);
}

}  // namespace

ConvolveBlocking ConvolveSchedule::blocking(const ConvolveProblem& problem) const {
  const Target& target = problem.target;
  const int vectors = power_of_two_within(vectors_.or_if_zero(has_32_registers(target) ? 4 : 2));
  return {tile_units_ * kUnit,
          tile_groups_ * kGroupRows,
          kGroupRows,
          target.natural_vector_size(UInt(8)),
          std::min(kUnit, vectors * target.natural_vector_size(problem.arguments.sum_type())),
          target.arch == Target::X86,
          target.arch == Target::ARM};
}

void ConvolveSchedule::apply(const Pipeline& pipeline, ConvolveStages& s,
                             const ConvolveBlocking& blocking,
                             const ConvolveProblem& problem) const {
  const RVar task("task"), tile("tile");
  const int tiles = task_kiloelements_ * 1024 / (blocking.tile_width * blocking.tile_height);
  s.output.update()
      .allow_race_conditions()
      .fuse(s.place.tile_x, s.place.tile_y, tile)
      .split(tile, task, tile, std::max(tiles, 1), TailStrategy::GuardWithIf)
      .parallel(task)
      .unroll(s.place.row)
      .vectorize(s.place.lane)
      .never_partition_all();

  const LoopLevel block(s.output, s.place.vector);
  in_registers(s.scaled, block, s);
  schedule_sums(s, block);
  schedule_rows(s, {s.output, tile}, blocking, problem);
  keep_large_stages_on_stack(pipeline);
  pack_whole_vectors(pipeline, problem.target);
  const int next_tile = blocking.tile_width * problem.src.type().bytes();
  prefetch_ahead(pipeline, s.bordered.copy.y, {problem.src}, next_tile);
  prefetch_stores(pipeline, s.place.vector, s.output,
                  blocking.tile_width * s.output.type().bytes());
}

}  // namespace sylvite::gen
