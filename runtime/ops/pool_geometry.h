// From pooling's options to where its windows lie.
#pragma once

#include "sylvite/pool.h"

namespace sylvite::detail {

// See generators/pipeline/windows.h.
struct PoolAxis {
  int size = 1, outputs = 1, window = 1, stride = 1, dilation = 1, pad = 0;
  int counted_begin = 0, counted_end = 1;

  int64_t span() const { return int64_t{window - 1} * dilation + 1; }
  bool is_whole() const { return window == size && outputs == 1 && pad == 0 && dilation == 1; }
};

struct PoolGeometry {
  PoolKind kind = PoolKind::max;
  int channels = 1;
  int volumes = 0;
  int zero_point = 0;
  PoolAxis x, y, z;
  TensorShape output;
  double p = 2;

  // Of a volume, whose rows number under 2^31.
  int64_t cells() const { return int64_t{x.size} * y.size * z.size; }
  int64_t outputs() const { return int64_t{x.outputs} * y.outputs * z.outputs; }
  // Whether each slice is pooled on its own.
  bool has_planes() const { return z.window == 1 && z.stride == 1 && z.outputs == z.size; }
  bool is_extreme() const { return kind == PoolKind::max || kind == PoolKind::min; }
};

// The layout of `src` has been checked.
Status find_geometry(const char* op, const TensorView& src, const PoolOptions& options,
                     PoolGeometry& geometry);

}  // namespace sylvite::detail
