#include "schedules/cuda/shared_tiles.h"

namespace sylvite::gen {
namespace {

int64_t rounded_up(int64_t number, int unit) {
  return (number + unit - 1) / unit * unit;
}

}  // namespace

// A step that ends outside its stage's margin reads a step past that of its sources, for pixels
// that nothing uses. So a copy has a step's room on each side, which nothing writes.
SharedTiles::SharedTiles(const Fusion& fusion, const TileShape& shape, const std::string& memory) {
  const bool has_steps = shape.pixels > 1;
  const auto placed = [&](const Kept& kept) {
    const Type type = kept.stage.type();
    const int pad = static_cast<int>(rounded_up(kept.margin.x, shape.pixels));
    SharedTile tile{kept, {}, pad, shape.width + 2 * pad};
    const int64_t pixel = int64_t{kept.stage.fixed_channels()} * type.bytes();
    const int64_t room = has_steps ? rounded_up(shape.pixels * pixel, 16) : 0;
    while (tile.copies.size() < kept.copies.size()) {
      tile.copies.push_back({memory, type, static_cast<int>((bytes + room) / type.bytes())});
      bytes += 2 * room + rounded_up(pixel * tile.width * (shape.height + 2 * kept.margin.y),
                                     has_steps ? 16 : 8);
    }
    return tile;
  };
  const std::vector<Kept> all = kept_stages(fusion, has_steps);
  for (const bool is_input : {true, false}) {
    for (const Kept& kept : all) {
      if (fusion.buffer_of(kept.stage).empty() != is_input) stages.push_back(placed(kept));
    }
  }
  if (!has_steps) return;
  for (const Fusion::Stored& stored : fusion.stored)
    outputs.push_back(placed({stored.image, {}, 1, {{}}}));
}

}  // namespace sylvite::gen
