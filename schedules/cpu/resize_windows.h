// Shrinking f32 or 16-bit elements by windows of up to 2x2 that lie far apart. Each output's two
// pixels of each row are copied side by side, so the cost follows the output alone.
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

// `otherwise` is for the other calls.
void resize_by_windows(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                       const Code::Body& otherwise);

}  // namespace sylvite::gen
