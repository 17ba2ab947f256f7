// Python arrays as views. sylvite/_arrays.py makes the copies and the new arrays.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <sylvite/adaptors/dlpack_fields.h>

#include <optional>

namespace sylvite::python {

namespace nb = nanobind;

// Raises the exception that stands for an error.
void require(const Status& status);

// Keeps an array alive, or a dense copy of it where no view can express its strides.
class Borrowed {
 public:
  // With an order, it is a tensor.
  Borrowed(nb::handle array, const char* argument, std::optional<TensorOrder> order = {},
           bool writable = false);

  const MutableImageView& image() const { return image_; }
  const MutableTensorView& tensor() const { return tensor_; }
  // For an output: the caller's array, with any copy written back to it.
  nb::object finish() const;

 private:
  Status view(std::optional<TensorOrder> order);

  nb::object given_, used_;
  nb::ndarray<nb::ro> array_;
  MutableImageView image_;
  MutableTensorView tensor_;
};

}  // namespace sylvite::python
