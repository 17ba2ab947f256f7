#include "arrays.h"

namespace sylvite::python {
namespace {

[[noreturn]] void raise(StatusCode code, const std::string& message) {
  PyObject* kind = PyExc_RuntimeError;
  if (code == StatusCode::invalid_argument) kind = PyExc_ValueError;
  if (code == StatusCode::unsupported) kind = PyExc_TypeError;
  if (code == StatusCode::out_of_memory) kind = PyExc_MemoryError;
  PyErr_SetString(kind, message.c_str());
  throw nb::python_error();
}

}  // namespace

void require(const Status& status) {
  if (!status) raise(status.code(), status.message());
}

std::optional<View> View::of(nb::handle exported, const char* argument, int axes, bool to_write) {
  View view;
  if (nb::ndarray<> writable; to_write && nb::try_cast(exported, writable, false)) {
    view.array_ = nb::ndarray<nb::ro>(writable);
  } else if (nb::try_cast(exported, view.array_, false)) {
    view.is_read_only_ = to_write;
  } else {
    return {};
  }
  const nb::ndarray<nb::ro>& array = view.array_;
  const nb::dlpack::dtype type = array.dtype();
  detail::DlpackFields fields{const_cast<void*>(array.data()),
                              array.device_type(),
                              array.device_id(),
                              type.code,
                              type.bits,
                              type.lanes,
                              static_cast<int>(array.ndim()),
                              array.shape_ptr(),
                              array.stride_ptr()};
  const Result<ArrayView> found = view_array(fields, argument, axes);
  require(found.status());
  view.view_ = found.value();
  return view;
}

nb::tuple View::shape() const {
  nb::list extents;
  for (size_t axis = 0; axis < array_.ndim(); ++axis) extents.append(array_.shape(axis));
  return nb::tuple(extents);
}

std::string View::dtype() const {
  const nb::dlpack::dtype type = array_.dtype();
  if (type == nb::dtype<bool>()) return "bool";
  return std::array{"int", "uint", "float"}.at(type.code) + std::to_string(type.bits);
}

}  // namespace sylvite::python
