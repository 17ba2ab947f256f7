// Pooling of small planes of one channel on a CPU, whose rows would fill no vector. A group of them
// is transposed into the channels of one volume on the stack, pooled there, and transposed back.
#pragma once

#include "ops/pool_launch.h"

namespace sylvite::detail {

bool has_transposes(Type type);
// `of_group` is a kernel for as_channels(). `from` and `to` store the tensors, and are dense.
Status pool_by_planes(const PoolKernel& of_group, const Call& call, const PoolCall& pooling,
                      const ImageView& from, const ImageView& to);

}  // namespace sylvite::detail
