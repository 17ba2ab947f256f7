// Pools down the columns into the stack, and then along the rows, so that a window costs its height
// plus its width. Both passes run the definition's walk by channels.
#pragma once

#include "ops/pool_launch.h"

namespace sylvite::detail {

Status pool_by_axes(const PoolKernel& by_channels, const Call& call, const PoolCall& pooling,
                    const ImageView& from, const ImageView& to);

}  // namespace sylvite::detail
