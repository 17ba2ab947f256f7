// Pools down the columns, and through any slices, into the stack, and then along the rows. So a
// window costs its column plus its width. Both passes run the definition's walk by channels.
#pragma once

#include "ops/pool_launch.h"

namespace sylvite::detail {

Status pool_by_axes(const PoolKernel& by_channels, const Call& call, const PoolCall& pooling,
                    const ImageView& from, const ImageView& to);

}  // namespace sylvite::detail
