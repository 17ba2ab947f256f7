// Resizing to exactly a half, as a pyramid does. Each pass is then the mean of two elements, which
// needs no table.
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

// `otherwise` is for all other calls.
void resize_by_halves(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                      const Code::Body& otherwise);

}  // namespace sylvite::gen
