// Which of pooling's kernels suits a call.
#pragma once

#include "core/kernel.h"
#include "ops/pool_geometry.h"

namespace sylvite::detail {

// See generators/pool/pool.h.
enum class PoolForm {
  each,
  channels,
  span,
  plane,
  pixels1,
  pixels2,
  single1,
  single2,
  pairs,
  rows1,
  rows2,
  rows,
  flat
};

struct PoolChoice {
  const Kernel& kernel;
  Isa max_isa;
  PoolForm form;
};

PoolChoice choose_form(const PoolGeometry& geometry, const ImageView& src, const ImageView& dst,
                       Isa max_isa);

// A kernel from sylvite_add_kernel(). It runs where the library would have used the same form.
struct BakedPool {
  const Kernel& kernel;
  TensorOrder order;
  PoolForm on_cpu, on_cuda;
};

// pool(), with such a kernel or none.
Status pool_once(const char* op, const BakedPool* baked, const TensorView& src,
                 const MutableTensorView& dst, const PoolOptions& options, const Context& context);

}  // namespace sylvite::detail
