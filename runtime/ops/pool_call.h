// The checks and the launch of a pooling, whichever kernel runs it.
#pragma once

#include "arguments/pool.h"
#include "core/kernel.h"
#include "paths/pool_form.h"
#include "sylvite/pool.h"

namespace sylvite::detail {

// A kernel from sylvite_add_kernel(). It runs where the library would have taken the same path.
struct BakedPool {
  KernelFor<PoolArguments> kernel;
  TensorOrder order;
  FixedWindows fixed;
};

// pool(), with such a kernel or none.
Status pool_once(const char* op, const BakedPool* baked, const TensorView& src,
                 const MutableTensorView& dst, const PoolOptions& options, const Context& context);

}  // namespace sylvite::detail
