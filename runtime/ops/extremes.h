// Shortcuts to an image's extremes on the CPU, made of whole kernels run on bands of rows. Each
// gives what the fold's definition would.
#pragma once

#include <cmath>

#include "core/checks.h"
#include "ops/fold.h"

namespace sylvite::detail {

// Each band costs a call, and two are searched again, so the best size grows as the root of the
// image's. Short rows cost more for each byte, so less of them is worth a band.
inline int64_t band_bytes(const ImageView& src) {
  const int64_t row = used_row_bytes(src), call_bytes = row < 256 ? 900 : 2800;
  return std::llround(std::sqrt(static_cast<double>(row * src.height() * call_bytes)));
}

Status run_until_saturated(const Fold& fold, FoldKernel definition, Call& call, void* out);
Status run_by_bands(const Fold& fold, FoldKernel values_only, Call& call, void* out);

}  // namespace sylvite::detail
