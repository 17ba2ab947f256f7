// Shortcuts to an image's extremes on the CPU, made of whole kernels run on bands of rows. Each
// gives what the fold's definition would.
#pragma once

#include "ops/fold.h"

namespace sylvite::detail {

constexpr int64_t kBandBytes = 32 << 10;

Status run_until_saturated(const Fold& fold, FoldKernel definition, Call& call, void* out);
Status run_by_bands(const Fold& fold, FoldKernel values_only, Call& call, void* out);

}  // namespace sylvite::detail
