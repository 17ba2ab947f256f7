#include "schedules/cuda/convolve_schedule.h"

#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kTileWidth = 64;

// A thread keeps its column while it walks down, so it works out that column's source once.
void share_in_block(Func& func, const LoopLevel& block, const ConvolveStages& s, const Expr& width,
                    const Expr& height, int groups) {
  const Var pass("pass"), step("step"), only("only");  // `only` matches the output's one vector.
  func.compute_at(block)
      .store_in(MemoryType::GPUShared)
      .bound_storage(s.element, width)
      .bound_storage(s.y, height)
      .bound_storage(s.tile_x, 1)
      .bound_storage(s.tile_y, 1)
      .split(s.element, pass, s.element, kTileWidth, TailStrategy::GuardWithIf)
      .split(s.y, step, s.y, groups, TailStrategy::GuardWithIf)
      .reorder(step, pass, s.tile_x, s.tile_y, s.element, s.y)
      .split(s.element, only, s.element, kTileWidth, TailStrategy::RoundUp)
      .gpu_threads(s.element, only, s.y)
      .never_partition_all();
}

void in_registers(Func& func, const LoopLevel& level, const ConvolveStages& s, int rows) {
  func.compute_at(level)
      .store_in(MemoryType::Register)
      .bound_extent(s.tile_x, 1)
      .bound_extent(s.tile_y, 1)
      .bound(s.row, 0, rows)
      .unroll(s.row);
}

}  // namespace

ConvolveBlocking ConvolveSchedule::blocking(const ConvolveProblem&) const {
  return {kTileWidth, thread_rows_.value() * groups_, thread_rows_, 0, kTileWidth, false, false};
}

void ConvolveSchedule::apply(const Pipeline&, ConvolveStages& s, const ConvolveBlocking& blocking,
                             const ConvolveProblem& problem) const {
  const RVar tile("tile");  // In one dimension, since a grid's others stop at 65535 blocks.
  s.output.update()
      .allow_race_conditions()
      .fuse(s.place.tile_x, s.place.tile_y, tile)
      .unroll(s.place.row)
      .gpu_threads(s.place.lane, s.place.vector, s.place.group)
      .gpu_blocks(tile)
      .never_partition_all();

  in_registers(s.sums, {s.output, s.place.lane}, s, blocking.group_rows);
  for (int i = 0; i < s.sums.num_update_definitions(); ++i) {
    const RDom& tap = s.taps[i];
    s.sums.update(i).reorder(tap.x, s.row, tap.y, tap.z).unroll(s.row);
    if (i < static_cast<int>(kTunedHeights.size())) s.sums.update(i).unroll(tap.y);
  }
  if (s.column_sums.defined()) {
    in_registers(s.column_sums, {s.sums, s.taps.back().z}, s, blocking.group_rows);
    s.column_sums.update().reorder(s.row, s.column_sums.rvars().front()).unroll(s.row);
  }

  const BorderedSource& source = problem.arguments.source;
  const LoopLevel block(s.output, tile);
  const Expr height = blocking.tile_height + source.taps_height - 1;
  share_in_block(s.bordered.func, block, s, kTileWidth + source.halo(), height, groups_);
  if (s.passed.defined()) share_in_block(s.passed, block, s, kTileWidth, height, groups_);
}

}  // namespace sylvite::gen
