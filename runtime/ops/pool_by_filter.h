// Pooling of images, by kernels that take a plane at a time: the filters' at stride 1, and binning.
#pragma once

#include "ops/pool_geometry.h"
#include "paths/pool_paths.h"

namespace sylvite::detail {

// A build may leave them out.
bool has_kernels(PoolFilter filter, const TensorView& src, int channels);
// For a call that a row of kPoolFilterPaths serves, and whose arguments have been checked.
Status pool_by_filter(const char* op, PoolFilter filter, const PoolGeometry& in,
                      const TensorView& src, const TensorView& dst, const Context& context);

}  // namespace sylvite::detail
