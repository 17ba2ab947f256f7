// Batches of 2-D or 3-D data with any number of channels. Like images, they own nothing.
#pragma once

#include <cstdint>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

// Always in this order, whatever the order in memory.
class TensorShape {
 public:
  constexpr TensorShape() = default;
  constexpr TensorShape(Integer batch, Integer channels, Integer height, Integer width)
      : batch_(batch), channels_(channels), height_(height), width_(width) {}
  constexpr TensorShape(Integer batch, Integer channels, Integer depth, Integer height,
                        Integer width)
      : batch_(batch),
        channels_(channels),
        depth_(depth),
        height_(height),
        width_(width),
        axes_(3) {}

  constexpr int64_t batch() const { return batch_; }
  constexpr int64_t channels() const { return channels_; }
  constexpr int64_t depth() const { return depth_; }  // 1 in 2-D.
  constexpr int64_t height() const { return height_; }
  constexpr int64_t width() const { return width_; }
  // 2 or 3.
  constexpr int spatial_axes() const { return axes_; }

  friend constexpr bool operator==(const TensorShape& a, const TensorShape& b) {
    return a.batch_ == b.batch_ && a.channels_ == b.channels_ && a.depth_ == b.depth_ &&
           a.height_ == b.height_ && a.width_ == b.width_ && a.axes_ == b.axes_;
  }
  friend constexpr bool operator!=(const TensorShape& a, const TensorShape& b) { return !(a == b); }

 private:
  int64_t batch_ = 0;
  int64_t channels_ = 0;
  int64_t depth_ = 1;
  int64_t height_ = 0;
  int64_t width_ = 0;
  int axes_ = 2;
};

enum class TensorOrder {
  channels_first,  // NCHW, NCDHW
  channels_last,   // NHWC, NDHWC
  nc4hw4,          // Blocks of four channels, each channels last. The last block is filled up.
};

struct TensorLayout {
  TensorShape shape = {};
  TensorOrder order = TensorOrder::channels_first;
  // From one row's start to the next's, all through the tensor; 0 for rows without padding.
  Integer row_bytes = 0;
  Device device = {};
};

// How the tensor lies in memory, as a one-channel image: for Image::allocate() and copy().
ImageLayout storage_layout(const TensorLayout& layout);

// A tensor to read.
class TensorView {
 public:
  TensorView() = default;
  TensorView(const void* data, Type type, const TensorLayout& layout)
      : shape_(layout.shape), order_(layout.order), storage_(data, type, storage_layout(layout)) {}

  const void* data() const { return storage_.data(); }
  Type type() const { return storage_.type(); }
  Device device() const { return storage_.device(); }
  const TensorShape& shape() const { return shape_; }
  TensorOrder order() const { return order_; }
  TensorLayout layout() const { return {shape_, order_, storage_.row_bytes(), device()}; }
  const ImageView& storage() const { return storage_; }

 private:
  TensorShape shape_;
  TensorOrder order_ = TensorOrder::channels_first;
  ImageView storage_;
};

// A tensor to write, which also serves wherever one is read.
class MutableTensorView : public TensorView {
 public:
  MutableTensorView() = default;
  MutableTensorView(void* data, Type type, const TensorLayout& layout)
      : TensorView(data, type, layout) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the same, but writable.
  void* data() const { return const_cast<void*>(TensorView::data()); }
  MutableImageView storage() const { return {data(), type(), TensorView::storage().layout()}; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
};

inline TensorView tensor(const void* data, Type type, const TensorLayout& layout) {
  return {data, type, layout};
}

inline MutableTensorView tensor(void* data, Type type, const TensorLayout& layout) {
  return {data, type, layout};
}

// The pointer gives the element type, and whether the view can be written.
template <class T>
auto tensor(T* data, const TensorLayout& layout) {
  return tensor(data, type_of<T>(), layout);
}

// Converts from any order to another, with zeros for nc4hw4's spare channels. It takes every type
// but f64. On CUDA it is one launch, and does not wait.
Status reorder(const TensorView& src, const MutableTensorView& dst, const Context& context = {});

}  // namespace sylvite
