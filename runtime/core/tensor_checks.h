// What every op on tensors checks. A tensor's storage is then checked as any image is.
#pragma once

#include "core/checks.h"
#include "sylvite/tensor.h"

namespace sylvite::detail {

// Channels that lie side by side in memory, and the volumes that they leave.
inline int64_t inner_channels(const TensorShape& shape, TensorOrder order) {
  if (order == TensorOrder::channels_last) return shape.channels();
  return order == TensorOrder::nc4hw4 ? 4 : 1;
}

inline int64_t volumes_in_sample(const TensorShape& shape, TensorOrder order) {
  if (order == TensorOrder::channels_last) return 1;
  return order == TensorOrder::nc4hw4 ? (shape.channels() + 3) / 4 : shape.channels();
}

// Everything but the pointer.
Status check_tensor_layout(const char* op, const char* name, const TensorView& view);

// `dst` must be a whole tensor of `shape`, of the type and device of `src`, and apart from it.
Status check_tensor_output(const char* op, const TensorView& dst, const TensorShape& shape,
                           const TensorView& src);

Status check_shape(const char* op, const char* name, const TensorShape& shape,
                   const TensorShape& wanted);

}  // namespace sylvite::detail
