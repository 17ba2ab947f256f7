// Resizing u8 a row at a time, by picked pairs.
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

// `otherwise` is for the calls that those do not suit.
void resize_by_pairs(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                     const Code::Body& otherwise);

}  // namespace sylvite::gen
