// The library ops that a pipeline calls between its passes, and the sizes of its images.
#pragma once

#include "ops/frame.h"
#include "sylvite/sylvite.h"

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

// The image that stores the tensor has its planes one below another.
inline Status preprocess_image(const ImageView& src, const MutableImageView& dst, int planes,
                               const PreprocessOptions& options, const Context& context) {
  const TensorLayout layout{{1, planes * dst.channels(), dst.height() / planes, dst.width()},
                            planes > 1 ? TensorOrder::channels_first : TensorOrder::channels_last,
                            dst.row_bytes(),
                            dst.device()};
  return preprocess(src, {dst.data(), dst.type(), layout}, options, context);
}

// In extreme_call.cpp: erode() or dilate(), whose window may be flipped.
Status extreme_of(const ImageView& src, const MutableImageView& dst, const ElementOptions& options,
                  bool is_greatest, bool is_flipped, const Context& context);

// Each two pixels of yuyv and uyvy share their chroma.
inline Result<ImageLayout> even_width(const ImageView& src) {
  if (src.width() % 2 == 0) return src.layout();
  return Status(StatusCode::invalid_argument,
                "yuv_to_rgb: src has an odd width; for yuyv and uyvy it must be even");
}

}  // namespace sylvite::detail
