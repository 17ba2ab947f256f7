#include "schedules/cuda/stencil_schedule.h"

#include "schedules/lowering/branches.h"

namespace sylvite::gen {

TileBlocking StencilSchedule::blocking() const {
  constexpr int kTileWidth = 64;
  return {kTileWidth, thread_rows_.value() * groups_, thread_rows_, 0, kTileWidth};
}

Halide::Func StencilSchedule::realize(const Image& image, const Lowering& lowering) const {
  ChainStages s = store_by_tiles(image, blocking());
  place_chain(s, {s.output, s.place.tile}, blocking());
  s.output.update().gpu_blocks(s.place.tile);  // A grid's other dimensions stop at 65535 blocks.
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
