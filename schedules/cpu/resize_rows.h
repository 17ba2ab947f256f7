// Resizing f32 or 16-bit elements a row at a time, where the machine can shuffle a register of them
// by run-time indexes. The pass along a row then needs no transpose, which takes longer than its
// sums.
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

// It takes the calls whose windows are short, and near enough to each other that a few registers
// hold those of a vector of outputs. `otherwise` is for the rest.
void resize_by_rows(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                    const Code::Body& otherwise);

}  // namespace sylvite::gen
