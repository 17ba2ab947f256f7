#include "schedules/cuda/fused_schedule.h"

#include "schedules/cuda/fused_tile.h"
#include "schedules/fused/step.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/coherent_loads.h"
#include "schedules/lowering/products.h"

namespace sylvite::gen {

using namespace Halide;

namespace {

constexpr int kTileWidth = 64;

// Of the windows, for one pixel. Each is written out, so many would take too long to compile.
bool has_many_cells(const Fusion& fusion) {
  int cells = 0;
  for (const Image& stage : fusion.stages()) {
    if (!fusion.buffer_of(stage).empty() || border_of(stage) == nullptr) continue;
    const Reach reach = reach_of(stage);
    cells += (2 * reach.x + 1) * (2 * reach.y + 1) * stage.fixed_channels();
  }
  return cells > 128;
}

TileShape tile_of_pixels(const Fusion& fusion, int height) {
  TileShape tile{kTileWidth, height, has_many_cells(fusion) ? 1 : 4};
  if (kept_stages(fusion).empty()) {
    if (most_rows_of(fusion) == 2) tile.height /= 2;  // So that each thread still has one turn.
  } else if (!gathers_of(fusion).empty()) {
    tile.height *= 2;  // A margin of gathers is dear.
  }
  while (SharedTiles(fusion, tile).bytes > kMostKeptBytes) {
    if (tile.height == kLeastPieceHeight) {
      tile.width = kLeastPieceWidth;
      break;
    }
    tile.height = std::max(tile.height / 2, kLeastPieceHeight);
  }
  return tile;
}

// Steps of four pixels need a larger tile, of which an SM should have room for a few.
TileShape tile_for(const Fusion& fusion, int height) {
  constexpr int kMostBytes = 40 * 1024;
  if (gathers_of(fusion).empty() && !has_many_cells(fusion)) {
    for (const TileShape& tile :
         {TileShape{2 * kTileWidth, 2 * height, 4, 4}, TileShape{2 * kTileWidth, height, 2, 4}}) {
      if (SharedTiles(fusion, tile).bytes <= kMostBytes) return tile;
    }
  }
  return tile_of_pixels(fusion, height);
}

}  // namespace

void FusedSchedule::write(Code& code, const Fusion& fusion, const Target&) const {
  const int steps = steps_ * (fusion.folded.empty() ? 1 : 2);
  BlockShape shape{kWarp * power_of_two_within(warps_), steps, kLoadBytes,
                   tile_for(fusion, tile_rows_)};
  for (const Image& stage : fusion.stages()) {
    if (!fusion.buffer_of(stage).empty()) {
      shape.pixels = std::min(shape.pixels, kLoadBytes / stage.type().bytes());
    } else if (stage.reads_from_memory()) {
      shape.pixels =
          std::min(shape.pixels, stage.as<Binned>() != nullptr ? 2 : 4);  // It loads bytes.
    }
  }
  // Stores that lie further apart than they are long fill half a sector each, at half the speed.
  for (const Fusion::Stored& stored : fusion.stored) {
    const int bytes = stored.image.type().bytes() * stored.image.fixed_channels();
    shape.pixels = std::min(shape.pixels, power_of_two_within(kLoadBytes / bytes));
  }
  if (cycles_through_channels(fusion)) shape.pixels = std::max(shape.pixels, 4);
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
