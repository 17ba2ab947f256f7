// What the integrals' CPU kernels and their wrapper must agree on.
#pragma once

namespace sylvite::detail {

// In columns. An image must be as wide as a tile, which a knob may make as wide as the first.
constexpr int kWidestTile = 64, kSlimTile = 16;

}  // namespace sylvite::detail
