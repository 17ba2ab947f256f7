// resize on CUDA by windows of one or two pixels a side. A thread takes whole pixels of a column,
// straight from the source, so that their channels share weights, addresses and loads.
#pragma once

#include "schedules/fused/resample_job.h"

namespace sylvite::gen {

// `otherwise` takes longer windows, and images whose pixels are not aligned to their words.
void resize_by_pixels(Code& code, const ResizeJob& job, const Code::Body& otherwise);

}  // namespace sylvite::gen
