// Test tensors: values in channels-first order, and copies of them in any other.
#pragma once

#include <array>
#include <ostream>

#include "support/placed_image.h"

namespace sylvite::test {

inline constexpr std::array kOrders = {TensorOrder::channels_first, TensorOrder::channels_last,
                                       TensorOrder::nc4hw4};

const char* name(TensorOrder order);

// The shape of the image that stores a tensor.
Shape storage_shape(const TensorShape& shape, TensorOrder order = TensorOrder::channels_first);

// `values` as `order` stores them, with zeros in any spare channels.
Pixels arranged(const Pixels& values, const TensorShape& shape, TensorOrder order);
Pixels in_channels_first(const Pixels& stored, const TensorShape& shape, TensorOrder order);

inline MutableTensorView as_tensor(const MutableImageView& storage, const TensorShape& shape,
                                   TensorOrder order) {
  return {storage.data(), storage.type(), {shape, order, storage.row_bytes(), storage.device()}};
}

class PlacedTensor {
 public:
  PlacedTensor(const Pixels& values, const TensorShape& shape, TensorOrder order, Device device,
               Placement placement)
      : storage_(arranged(values, shape, order), device, placement),
        view_(as_tensor(storage_.view(), shape, order)) {}

  const MutableTensorView& view() const { return view_; }
  const PlacedImage& storage() const { return storage_; }
  Pixels read_back() const {
    return in_channels_first(storage_.read_back(), view_.shape(), view_.order());
  }

 private:
  PlacedImage storage_;
  MutableTensorView view_;
};

}  // namespace sylvite::test

namespace sylvite {

inline std::ostream& operator<<(std::ostream& stream, const TensorShape& shape) {
  return stream << shape.batch() << "x" << shape.channels() << "x" << shape.depth() << "x"
                << shape.height() << "x" << shape.width();
}

}  // namespace sylvite
