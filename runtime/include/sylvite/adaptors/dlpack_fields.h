// The meaning of a DLTensor's fields, apart from any one declaration of that struct.
#pragma once

#include <algorithm>

#include "sylvite/adaptors/strided.h"
#include "sylvite/tensor.h"

namespace sylvite::detail {

struct DlpackFields {
  void* data;
  int device_type, device_id;
  int code, bits, lanes;
  int rank;
  const int64_t* shape;
  const int64_t* strides;  // Null if it is dense.

  Stride axis(int i) const {
    if (i >= rank) return {};
    int64_t dense = 1;
    for (int inner = i + 1; inner < rank; ++inner) dense *= shape[inner];
    return {shape[i], strides != nullptr ? strides[i] : dense};
  }
  Result<Type> type() const {
    constexpr int kBool = 6, kUnsigned = 1;
    return type_of_code(code == kBool ? kUnsigned : code, lanes == 1 ? bits : 0);
  }
  Result<Device> device() const {
    constexpr int kCpu = 1, kCuda = 2, kPinned = 3, kManaged = 13;
    if (device_type == kCpu || device_type == kPinned) return Device::cpu();
    if (device_type == kCuda || device_type == kManaged) return Device::cuda(device_id);
    return Status(StatusCode::unsupported,
                  "view_of: the tensor is in neither host nor CUDA memory");
  }
};

template <class Tensor>
DlpackFields fields_of(const Tensor& t) {
  return {static_cast<char*>(t.data) + t.byte_offset,
          t.device.device_type,
          t.device.device_id,
          t.dtype.code,
          t.dtype.bits,
          t.dtype.lanes,
          t.ndim,
          t.shape,
          t.strides};
}

inline Result<MutableImageView> dlpack_image(const DlpackFields& t) {
  const Result<Type> type = t.type();
  const Result<Device> device = t.device();
  if (!type || !device) return type ? device.status() : type.status();
  if (t.rank != 2 && t.rank != 3) {
    return Status(StatusCode::invalid_argument,
                  "view_of: an image's shape is (height, width) or (height, width, channels)");
  }
  return strided_image(t.data, type.value(), t.axis(0), t.axis(1), t.axis(2), device.value());
}

inline Result<MutableTensorView> dlpack_tensor(const DlpackFields& t, TensorOrder order) {
  const Result<Type> type = t.type();
  const Result<Device> device = t.device();
  if (!type || !device) return type ? device.status() : type.status();
  const bool in_blocks = order == TensorOrder::nc4hw4,
             is_last = order == TensorOrder::channels_last;
  const int axes = t.rank - (in_blocks ? 3 : 2);
  if ((axes != 2 && axes != 3) || (in_blocks && t.shape[t.rank - 1] != 4)) {
    return Status(StatusCode::invalid_argument,
                  in_blocks ? "view_of: the shape must be (N, C / 4, [D,] H, W, 4)"
                  : is_last ? "view_of: the shape must be (N, [D,] H, W, C)"
                            : "view_of: the shape must be (N, C, [D,] H, W)");
  }
  const int64_t* sides = t.shape + (is_last ? 1 : 2);
  const int64_t channels = is_last ? t.shape[t.rank - 1] : t.shape[1] * (in_blocks ? 4 : 1);
  const TensorShape shape = axes == 2
                                ? TensorShape(t.shape[0], channels, sides[0], sides[1])
                                : TensorShape(t.shape[0], channels, sides[0], sides[1], sides[2]);

  // Rows are dense, and all one pitch apart.
  const auto row_axis = static_cast<int>(sides - t.shape) + axes - 2;
  int64_t expected = 1, pitch = 0;
  const bool is_empty = std::count(t.shape, t.shape + t.rank, 0) > 0;
  for (int i = t.rank - 1; i >= 0 && !is_empty; --i) {
    const Stride axis = t.axis(i);
    if (axis.extent == 1) continue;
    if (i <= row_axis && pitch == 0 && axis.elements >= expected) expected = pitch = axis.elements;
    if (axis.elements != expected) {
      return Status(StatusCode::unsupported,
                    "view_of: the tensor's rows must be dense, in order and one pitch apart");
    }
    expected *= axis.extent;
  }
  return tensor(t.data, type.value(),
                {shape, order, pitch * size_of(type.value()), device.value()});
}

}  // namespace sylvite::detail
