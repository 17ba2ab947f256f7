// Python arrays as views. sylvite/_call.py makes the copies and the new arrays.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <string>

#include "array_view.h"

namespace sylvite::python {

namespace nb = nanobind;

// Raises the exception that stands for an error.
void require(const Status& status);

// Keeps an array alive.
class View {
 public:
  // Of a NumPy array or a DLPack capsule; empty if that holds no plain numbers. It raises for a
  // type, shape or size that no copy would mend.
  static std::optional<View> of(nb::handle exported, const char* argument, int axes, bool to_write);

  bool is_direct() const { return view_.is_direct; }
  // Known only for a view that was asked for to write.
  bool is_read_only() const { return is_read_only_; }
  const MutableImageView& image() const { return view_.image; }
  const MutableTensorView& tensor() const { return view_.tensor; }
  nb::tuple shape() const;
  // As NumPy names it.
  std::string dtype() const;

 private:
  nb::ndarray<nb::ro> array_;
  ArrayView view_;
  bool is_read_only_ = false;
};

}  // namespace sylvite::python
