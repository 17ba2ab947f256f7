// At stride 1, the pooling of an image is a dilation or a box blur, and takes their kernels.
#pragma once

#include "paths/pool_paths.h"

namespace sylvite::detail {

// Those kernels are of the family `filters`, which a build may leave out.
bool has_filter_kernels(const TensorView& src);

// For a call that one of kPoolFilterPaths serves.
Status pool_by_filter(const char* op, const PoolGeometry& in, const TensorView& src,
                      const TensorView& dst, const Context& context);

}  // namespace sylvite::detail
