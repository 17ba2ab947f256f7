// For a filter on a CPU, whose kernels need rows of kLeastVectorRow elements. Bands of shorter rows
// are copied to the stack, and carried on to the right as the border would have them.
#pragma once

#include "ops/filter_call.h"

namespace sylvite::detail {

// `dst` is as wide as `src`.
Status launch_on_widened_rows(KernelFor<FilterArguments> kernel, const Call& call,
                              const FilterPass& pass, const ImageView& src,
                              const MutableImageView& dst);

}  // namespace sylvite::detail
