#include "schedules/cpu/tiled_convolve.h"

#include "generators/fast_paths/convolve/tiled.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/high_products.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/stack.h"
#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// `stored` holds what the pass down the columns reads.
void schedule_rows(ConvolveStages& s, const LoopLevel& tile, const TileBlocking& blocking,
                   const Target& target) {
  const int height = blocking.height + kMaxWindowSide + 1;
  const int width = blocking.width + 2 * kTileUnit;
  Func stored = s.packed.defined() ? s.packed : s.passed;
  if (!stored.defined()) {
    place_bordered(s.bordered, tile, width, height);
    return;
  }

  // The source is copied four rows at a time, so that its loads overlap this stage's work.
  const Var block("block"), chunk("chunk"), member("member");
  const int rows_in_one = s.members == 2 ? 2 : 1;
  const int vector = target.natural_vector_size(stored.type());
  const int lanes = s.across.defined() ? std::min(2 * kTileUnit, 4 * vector)
                                       : std::max(vector / s.members, s.members == 2 ? 8 : 16);
  store_for_tile(stored.compute_at(tile), s.members * width, height / rows_in_one);
  stored.split(s.y, chunk, s.y, kGroupRows / rows_in_one, TailStrategy::GuardWithIf)
      .never_partition_all();
  place_bordered(s.bordered, {stored, chunk}, width, kGroupRows);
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
    if (i < static_cast<int>(kUnrolledHeights.size())) update.unroll(tap.y);
  }
}

}  // namespace

Func realize_tiled_convolve(const ConvolveArguments& in, const StencilSchedule& schedule,
                            const Lowering& lowering) {
  const Target& target = lowering.target();
  const TileBlocking blocking = schedule.blocking(in.sum_type(), target);
  ConvolveStages s =
      convolve_tiled(in, {blocking, target.arch == Target::X86, target.arch == Target::ARM});
  const RVar task("task"), tile("tile");
  s.output.update()
      .allow_race_conditions()
      .fuse(s.place.tile_x, s.place.tile_y, tile)
      .split(tile, task, tile, schedule.tiles_in_task(), TailStrategy::GuardWithIf)
      .parallel(task)
      .unroll(s.place.row)
      .vectorize(s.place.lane)
      .never_partition_all();

  const LoopLevel block(s.output, s.place.vector);
  in_registers(s.scaled, block, s);
  schedule_sums(s, block);
  schedule_rows(s, {s.output, tile}, blocking, target);
  keep_large_stages_on_stack(lowering);
  const bool is_baked = Internal::is_const(in.filter.division.scale);  // Then it may not saturate.
  if (in.sum_type() != in.filter.result)
    pack_whole_vectors(is_baked ? lowering.where_it_applies() : lowering);
  prefetch_ahead(lowering, s.bordered.copy.y, streams_of({in.src}),
                 blocking.width * in.src.type().bytes());
  prefetch_stores(lowering, s.place.vector, s.output, blocking.width * s.output.type().bytes());
  sink_into_branches(lowering);
  if (in.sum_type().bits() == 32)
    take_high_products_in_place(is_baked ? lowering.where_it_applies() : lowering);
  return s.output;
}

}  // namespace sylvite::gen
