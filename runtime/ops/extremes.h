// Shortcuts to an image's least and greatest values on the CPU.
#pragma once

#include "ops/fold.h"

namespace sylvite::detail {

// An 8- or 16-bit picture often holds both ends of its type's range, and then the rest of it cannot
// matter. So this runs the definition on bands of rows, until it has met both.
Status run_until_saturated(const Fold& fold, FoldKernel definition, Call& call, void* out);

// By a kernel that also gives their places.
Status run_without_places(const Fold& fold, FoldKernel located, Call& call, void* out);

}  // namespace sylvite::detail
