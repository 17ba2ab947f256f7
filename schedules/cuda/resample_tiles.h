// Resampling on CUDA, with a tile of outputs for each block. The block works out the tile's
// weights, and keeps the first pass in shared memory for the second.
#pragma once

#include "schedules/fused/resample_blocks.h"

namespace sylvite::gen {

// A window that leaves room for no tile goes by `runner`'s blocks.
void resize_by_tiles(Code& code, const ResizeJob& job, const BlockRunner& runner);
void preprocess_by_tiles(Code& code, const PreprocessJob& job, const BlockRunner& runner);

}  // namespace sylvite::gen
