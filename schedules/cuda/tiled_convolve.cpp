#include "schedules/cuda/tiled_convolve.h"

#include "generators/fast_paths/convolve/tiled.h"
#include "schedules/lowering/branches.h"

namespace sylvite::gen {

using namespace Halide;

Func realize_tiled_convolve(const ConvolveArguments& in, const StencilSchedule& schedule,
                            const Lowering& lowering) {
  const TileBlocking blocking = schedule.blocking();
  ConvolveStages s = convolve_tiled(in, {blocking});
  const RVar across("across"), thread("thread"), tile("tile");
  s.output.update()
      .allow_race_conditions()
      .unroll(s.place.row)
      .fuse(s.place.lane, s.place.vector, across)
      .fuse(across, s.place.group, thread)
      .fuse(s.place.tile_x, s.place.tile_y, tile)
      .gpu_threads(thread)
      .gpu_blocks(tile)
      .never_partition_all();

  s.sums.compute_at(s.output, thread).store_in(MemoryType::Register);
  s.sums.bound(s.row, 0, blocking.group_rows).unroll(s.row);
  for (const Var& var : {s.element, s.group, s.tile_x, s.tile_y}) s.sums.bound_extent(var, 1);
  for (int i = 0; i < s.sums.num_update_definitions(); ++i) {
    const RDom& tap = s.taps[i];
    s.sums.update(i).reorder(tap.x, s.row, tap.y, tap.z).unroll(s.row);
    if (i < static_cast<int>(kUnrolledHeights.size())) s.sums.update(i).unroll(tap.y);
  }

  const LoopLevel block(s.output, tile);
  const Expr height = blocking.height + in.filter.window.height - 1;
  share_in_block(s.bordered.func, block, blocking.width + in.source(true).halo(), height, blocking);
  if (s.passed.defined()) share_in_block(s.passed, block, blocking.width, height, blocking);
  sink_into_branches(lowering);
  return s.output;
}

}  // namespace sylvite::gen
