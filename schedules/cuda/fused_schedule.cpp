#include "schedules/cuda/fused_schedule.h"

#include "schedules/cuda/machine.h"
#include "schedules/fused/step.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/coherent_loads.h"
#include "schedules/lowering/products.h"

namespace sylvite::gen {

using namespace Halide;

void FusedSchedule::write(Code& code, const Fusion& fusion, const Target&) const {
  const int steps = steps_ * (fusion.folded.empty() ? 1 : 2);
  BlockShape shape{kWarp * power_of_two_within(warps_), steps, kLoadBytes, 64, tile_rows_};
  for (const Image& stage : fusion.stages()) {
    if (!fusion.buffer_of(stage).empty()) {
      shape.pixels = std::min(shape.pixels, kLoadBytes / stage.type().bytes());
    } else if (stage.reads_from_memory()) {
      shape.pixels = std::min(shape.pixels, 4);  // It is loaded a byte at a time.
    }
  }
  for (const Fusion::Stored& stored : fusion.stored)
    shape.pixels = std::min(shape.pixels, kLoadBytes / stored.image.type().bytes());
  if (cycles_through_channels(fusion)) shape.pixels = std::max(shape.pixels, 4);

  const std::vector<Kept> kept = kept_stages(fusion);
  while (kept_bytes(kept, shape.tile_width, shape.tile_height) > kMostKeptBytes) {
    if (shape.tile_height == kLeastPieceHeight) {
      shape.tile_width = kLeastPieceWidth;
      break;
    }
    shape.tile_height = std::max(shape.tile_height / 2, kLeastPieceHeight);
  }
  write_by_blocks(code, fusion, shape);
}

void FusedSchedule::finish(Code& code, const std::vector<Fusion>& fusions,
                           const std::vector<std::string>& buffers,
                           const Lowering& lowering) const {
  make_body(code, buffers, lowering);
  if (fusions.empty()) return;
  const Fusion& first = fusions.front();
  split_aligned_vectors(lowering.where_it_applies(), {buffers.begin(), buffers.end()});
  keep_products_apart(lowering.where_it_applies());
  for (const Image& stage : first.may_be_in_place ? first.stages() : std::vector<Image>()) {
    if (const auto* input = stage.as<Loaded>())
      treat_as_written(lowering, input->buffer, first.height < 0);
  }
}

}  // namespace sylvite::gen
