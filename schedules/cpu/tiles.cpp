#include "schedules/cpu/tiles.h"

#include "schedules/cpu/machine.h"
#include "schedules/knob.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/stack.h"
#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

void in_registers(Func& func, const LoopLevel& level, const ChainStages& s, int rows) {
  func.compute_at(level).bound(s.row, 0, rows).bound_extent(s.tile, 1);
  func.vectorize(s.element).unroll(s.row);
}

void place_sums(StencilSums& stencil, const LoopLevel& block, const ChainStages& s, int rows) {
  in_registers(stencil.sums, block, s, rows);
  for (int i = 0; i < stencil.sums.num_update_definitions(); ++i) {
    const auto& [taps, has_constant_height, has_constant_width] = stencil.updates[i];
    Stage update = stencil.sums.update(i).reorder(s.element, s.row, taps.x, taps.y);
    update.vectorize(s.element).unroll(s.row);
    if (has_constant_height) update.unroll(taps.x);
    if (has_constant_height && has_constant_width) update.unroll(taps.y);
  }
  Func& columns = stencil.column_sums;
  if (!columns.defined()) return;
  in_registers(columns, {stencil.sums, stencil.updates.back().taps.y}, s, rows);
  columns.update().reorder(s.element, s.row, columns.rvars()[0]).vectorize(s.element).unroll(s.row);
}

}  // namespace

TileBlocking tile_blocking(int width, int height, Type sum, int vectors, const Target& target) {
  if (vectors == 0) vectors = has_32_registers(target) ? 4 : 2;
  return {width, height, kGroupRows, target.natural_vector_size(UInt(8)),
          std::min(kTileUnit, power_of_two_within(vectors) * target.natural_vector_size(sum))};
}

// Sizes are constant, so that the stage is on the stack. Rows are an odd number of cache lines
// apart, so that they do not crowd a few of the L1's sets.
void store_for_tile(Func& func, int width, int height) {
  const std::vector<Var> vars = func.args();
  const int line = 64 / func.type().bytes();
  func.store_in(MemoryType::Stack)
      .bound_storage(vars[0], ((width + line - 1) / line | 1) * line)
      .bound_storage(vars[1], height);
  for (size_t i = 2; i < vars.size(); ++i) func.bound_storage(vars[i], 1);
}

void place_bordered(Bordered& bordered, const LoopLevel& level, int width, int height) {
  Func& func = bordered.func;
  store_for_tile(func.compute_at(level), width + 2 * kTileUnit, height);  // Vectors run over.
  func.update(0).allow_race_conditions().vectorize(bordered.copy.x).never_partition_all();
  func.update(1).reorder(func.args()[1], bordered.edge.x).never_partition_all();
}

void place_chain(ChainStages& s, const LoopLevel& tile, const TileBlocking& blocking,
                 const Lowering& lowering) {
  s.output.update().allow_race_conditions().never_partition_all();
  s.output.update().unroll(s.place.row).vectorize(s.place.lane);
  place_sums(s.stencil, {s.output, s.place.vector}, s, blocking.group_rows);
  in_registers(s.results, {s.output, s.place.vector}, s, blocking.group_rows);
  StagedInput& input = s.staged;
  place_bordered(input.bordered, tile, input.most_width + 1, input.most_height);
  keep_large_stages_on_stack(lowering);
  pack_whole_vectors(lowering.where_it_applies());
  for (const ImageParam& stream : input.streams) {
    const int next_tile = blocking.width * stream.type().bytes();
    prefetch_ahead(lowering, input.bordered.copy.y, {stream}, next_tile);
  }
}

}  // namespace sylvite::gen
