#include "schedules/cuda/stencil_schedule.h"

#include "schedules/cuda/stencil_tiles.h"
#include "schedules/cuda/threads.h"
#include "schedules/fused/kernel.h"

namespace sylvite::gen {

TileBlocking StencilSchedule::blocking() const {
  constexpr int kTileWidth = 64;
  return {kTileWidth, thread_rows_.value() * groups_, thread_rows_, 0, kTileWidth};
}

Halide::Func StencilSchedule::realize(const Image& image, const Lowering& lowering) const {
  Halide::Func output = stand_in_output(image.type());
  Code code;
  std::set<std::string> buffers = {output.name()};
  write_stencil_tiles(code, image, output.name(), thread_rows_, groups_, buffers);
  make_body(code, {buffers.begin(), buffers.end()}, lowering);
  return output;
}

}  // namespace sylvite::gen
