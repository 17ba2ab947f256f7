// Python arrays as views. sylvite/_call.py makes the copies and the new arrays.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <sylvite/adaptors/dlpack_fields.h>

#include <optional>
#include <string>

namespace sylvite::python {

namespace nb = nanobind;

// Raises the exception that stands for an error.
void require(const Status& status);

// How an array's axes are read: as a TensorOrder, or as one of these. Values may have one axis.
constexpr int kAsImage = -1, kAsValues = -2;

// Keeps an array alive.
class View {
 public:
  // Of a NumPy array or a DLPack capsule; empty if that holds no plain numbers. It raises for a
  // type, shape or size that no copy would mend.
  static std::optional<View> of(nb::handle exported, const char* argument, int axes, bool to_write);

  // False if only a dense copy can be viewed. The views are then of no use.
  bool is_direct() const { return is_direct_; }
  // Known only for a view that was asked for to write.
  bool is_read_only() const { return is_read_only_; }
  const MutableImageView& image() const { return image_; }
  const MutableTensorView& tensor() const { return tensor_; }
  nb::tuple shape() const;
  // As NumPy names it.
  std::string dtype() const;

 private:
  Status describe(const detail::DlpackFields& fields, int axes);

  nb::ndarray<nb::ro> array_;
  MutableImageView image_;
  MutableTensorView tensor_;
  bool is_direct_ = false;
  bool is_read_only_ = false;
};

}  // namespace sylvite::python
