// Which of pooling's kernels suits a call.
#pragma once

#include "core/kernel.h"
#include "ops/pool_geometry.h"

namespace sylvite::detail {

struct PoolChoice {
  const Kernel& kernel;
  Isa max_isa;  // Lower than the context's, if the data would not fill a wider vector.
};

PoolChoice choose_form(const PoolGeometry& geometry, const ImageView& src, const ImageView& dst,
                       Isa max_isa);

}  // namespace sylvite::detail
