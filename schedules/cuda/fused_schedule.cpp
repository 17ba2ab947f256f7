#include "schedules/cuda/fused_schedule.h"

#include "schedules/cuda/machine.h"
#include "schedules/fused/step.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/coherent_loads.h"
#include "schedules/lowering/products.h"

namespace sylvite::gen {

using namespace Halide;

namespace {

// Each row is written out, so more cells would take too long to compile.
int rows_together(const Fusion& fusion, bool keeps_stages) {
  constexpr int kMostCells = 128;
  int rows = 4, cells = 0;
  for (const Image& stage : fusion.stages()) {
    if (!fusion.buffer_of(stage).empty()) continue;
    if (border_of(stage) != nullptr) {
      const Reach reach = reach_of(stage);
      cells += (2 * reach.x + 1) * (2 * reach.y + 1) * stage.fixed_channels();
    }
    if (const auto* gather = stage.as<Gather>())
      rows = std::min(rows, keeps_stages || !gather->interior ? 1 : gather->side > 2 ? 2 : 4);
  }
  return cells > kMostCells ? 1 : rows;
}

}  // namespace

void FusedSchedule::write(Code& code, const Fusion& fusion, const Target&) const {
  const int steps = steps_ * (fusion.folded.empty() ? 1 : 2);
  BlockShape shape{kWarp * power_of_two_within(warps_), steps, kLoadBytes, 64, tile_rows_};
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

  const std::vector<Kept> kept = kept_stages(fusion);
  while (kept_bytes(kept, shape.tile_width, shape.tile_height) > kMostKeptBytes) {
    if (shape.tile_height == kLeastPieceHeight) {
      shape.tile_width = kLeastPieceWidth;
      break;
    }
    shape.tile_height = std::max(shape.tile_height / 2, kLeastPieceHeight);
  }
  shape.rows = rows_together(fusion, !kept.empty());
  if (shape.rows == 2) shape.tile_height /= 2;  // So that each thread still has one turn.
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
