#include "schedules/cpu/stencil_schedule.h"

#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {

using namespace Halide;

TileBlocking StencilSchedule::blocking(Type sum, const Target& target) const {
  return tile_blocking(tile_units_ * kTileUnit, tile_groups_ * kGroupRows, sum, vectors_, target);
}

int StencilSchedule::tiles_in_task() const {
  const int tile_elements = tile_units_ * kTileUnit * tile_groups_ * kGroupRows;
  return std::max(task_kiloelements_ * 1024 / tile_elements, 1);
}

Func StencilSchedule::realize(const Image& image, const Lowering& lowering) const {
  const TileBlocking tiles = blocking(Int(32), lowering.target());
  ChainStages s = store_by_tiles(image, tiles);
  const RVar task("task"), tile("tile");
  place_chain(s, {s.output, tile}, tiles, lowering);
  s.output.update()
      .split(s.place.tile, task, tile, tiles_in_task(), TailStrategy::GuardWithIf)
      .parallel(task)
      .never_partition_all();
  prefetch_stores(lowering, s.place.vector, s.output, tiles.width * image.type().bytes());
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
