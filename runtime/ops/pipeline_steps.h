// The library ops that a pipeline calls between its passes, and the sizes of their results.
#pragma once

#include "sylvite/integral.h"
#include "sylvite/pool.h"
#include "sylvite/reduce.h"

namespace sylvite::detail {

inline ImageLayout reduced_size(const ImageView& src, const ReduceOptions& options) {
  return options.to == ReduceTo::row ? ImageLayout{src.width(), 1} : ImageLayout{1, src.height()};
}

inline ImageLayout integral_size(const ImageView& src) {
  return {src.width() + 1, src.height() + 1};
}

inline TensorLayout as_tensor_layout(const ImageView& view) {
  return {{1, view.channels(), view.height(), view.width()},
          TensorOrder::channels_last,
          view.row_bytes(),
          view.device()};
}

inline Result<ImageLayout> pooled_size(const ImageView& src, const PoolOptions& options) {
  const Result<Pool> plan = Pool::plan({nullptr, src.type(), as_tensor_layout(src)}, options);
  if (!plan) return plan.status();
  const TensorShape shape = plan.value().output_layout().shape;
  return ImageLayout{shape.width(), shape.height()};
}

inline Status pool_image(const ImageView& src, const MutableImageView& dst,
                         const PoolOptions& options, const Context& context) {
  return pool({src.data(), src.type(), as_tensor_layout(src)},
              {dst.data(), dst.type(), as_tensor_layout(dst)}, options, context);
}

}  // namespace sylvite::detail
