// Shortcuts to an image's extremes on the CPU, made of whole kernels run on bands of rows. Each
// gives what the fold's definition would.
#pragma once

#include "core/checks.h"
#include "ops/fold.h"

namespace sylvite::detail {

// Short rows cost more for each byte, so less of them is worth a band.
inline int64_t band_bytes(const ImageView& src) {
  return (used_row_bytes(src) < 256 ? 32 : 128) << 10;
}

Status run_until_saturated(const Fold& fold, FoldKernel definition, Call& call, void* out);
Status run_by_bands(const Fold& fold, FoldKernel values_only, Call& call, void* out);

}  // namespace sylvite::detail
