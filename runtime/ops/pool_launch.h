// One launch of one of pool's own kernels.
#pragma once

#include "arguments/pool.h"
#include "core/launch.h"
#include "paths/pool_paths.h"

namespace sylvite::detail {

struct PoolKernel {
  KernelFor<PoolArguments> kernel;
  PoolLoops loops;
};

// Its rows are the geometry's, which may have joined the tensor's.
inline KernelBuffer<2> buffer_with_rows(const ImageView& storage, int row_length) {
  halide_dimension_t rows = rows_of(storage);
  if (row_length != storage.width()) rows = {0, 1, row_length};
  return {storage.data(), storage.device(), {{{0, row_length, 1}, rows}}};
}

inline AxisArguments arguments_of(const PoolAxis& axis) {
  return {.size = axis.size,
          .outputs = axis.outputs,
          .window = axis.window,
          .stride = axis.stride,
          .dilation = axis.dilation,
          .pad = axis.pad,
          .counted_begin = axis.counted_begin,
          .counted_end = axis.counted_end};
}

// `from` and `to` store the tensors.
inline Status launch_pool(const PoolKernel& chosen, const Call& call, const PoolCall& pooling,
                          const ImageView& from, const ImageView& to,
                          const PlaceRuleArguments& place = {false, false, 0,
                                                             std::array<int, 3>{}}) {
  const PoolGeometry& in = pooling.in;
  return launch(chosen.kernel, call.with_vectors_within(most_vector_bytes(chosen.loops, pooling)),
                {.src = buffer_with_rows(from, in.x.size * in.channels),
                 .channels = in.channels,
                 .volumes = in.volumes,
                 .zero_point = in.zero_point,
                 .src_is_dense = is_dense(from),
                 .dst_is_dense = is_dense(to),
                 .x = arguments_of(in.x),
                 .y = arguments_of(in.y),
                 .z = arguments_of(in.z),
                 .p = in.p,
                 .place = place,
                 .dst = buffer_of(to)});
}

}  // namespace sylvite::detail
