// Resizing u8 to exactly a half, as a pyramid does. Each pass is then the rounded mean of two
// bytes, which is one instruction and needs no table.
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

// `otherwise` is for all other calls.
void resize_by_halves(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                      const Code::Body& otherwise);

}  // namespace sylvite::gen
