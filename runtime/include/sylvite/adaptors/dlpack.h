// Views of a DLTensor, in host or CUDA memory.
#pragma once

#include <dlpack/dlpack.h>

#include "sylvite/adaptors/dlpack_fields.h"

namespace sylvite {

// Of shape (height, width) or (height, width, channels).
inline Result<MutableImageView> view_of(const DLTensor& tensor) {
  return detail::dlpack_image(detail::fields_of(tensor));
}

// Of shape (N, C, [D,] H, W), (N, [D,] H, W, C) or (N, C / 4, [D,] H, W, 4), as `order` says.
inline Result<MutableTensorView> view_of(const DLTensor& tensor, TensorOrder order) {
  return detail::dlpack_tensor(detail::fields_of(tensor), order);
}

}  // namespace sylvite
