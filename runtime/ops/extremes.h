// Shortcuts to an image's extremes on the CPU, made of whole kernels run on bands of rows.
#pragma once

#include "ops/fold.h"

namespace sylvite::detail {

bool is_worth_banding(const Fold& fold);
// Gives what the fold's kernel would.
Status run_in_bands(const Fold& fold, const Kernel& kernel, Call& call, double* out);

}  // namespace sylvite::detail
