// Resampling a frame to fine values a row at a time, by picked pairs.
#pragma once

#include "schedules/cpu/resample_tiles.h"
#include "schedules/cpu/transposes.h"

namespace sylvite::gen {

// Takes some of a row's fine values on from there, with a line for each channel.
using RowFinisher =
    std::function<void(const Lines& planes, const Expr& x, const Expr& y, const Expr& width)>;

// `otherwise` is for the frames that those do not suit.
void preprocess_by_pairs(Code& code, const ResampleJob& job, const TiledOutputs& outputs,
                         const TileBlocking& blocking, const RowFinisher& finish,
                         const Code::Body& otherwise);

}  // namespace sylvite::gen
