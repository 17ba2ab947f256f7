#include "arrays.h"

#include "core/checks.h"
#include "core/tensor_checks.h"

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
  const bool is_aligned =
      reinterpret_cast<uintptr_t>(fields.data) % std::max<size_t>(array.itemsize(), 1) == 0;
  view.is_direct_ = is_aligned && view.describe(fields, axes);
  if (view.is_direct_) return view;

  // What is wrong with the copy too is said before the copy is made.
  constexpr std::string_view kPrefix = "view_of";
  fields.strides = nullptr;
  if (const Status status = view.describe(fields, axes); !status)
    raise(status.code(), argument + std::string(status.message()).substr(kPrefix.size()));
  const Status size = axes >= 0 ? detail::check_tensor_layout("", argument, view.tensor_)
                                : detail::check_layout({"", argument, view.image_});
  if (!size) raise(size.code(), std::string(size.message()).substr(sizeof ": " - 1));
  return view;
}

Status View::describe(const detail::DlpackFields& fields, int axes) {
  if (axes >= 0) {
    const auto found = detail::dlpack_tensor(fields, static_cast<TensorOrder>(axes));
    if (found) tensor_ = found.value();
    return found.status();
  }
  if (axes == kAsValues && fields.rank == 1) {
    const std::array<int64_t, 2> shape = {1, fields.shape[0]};
    const std::array<int64_t, 2> strides = {0, fields.axis(0).elements};
    detail::DlpackFields row = fields;
    row.rank = 2;
    row.shape = shape.data();
    row.strides = strides.data();
    return describe(row, kAsImage);
  }
  const auto found = detail::dlpack_image(fields);
  if (found) image_ = found.value();
  return found.status();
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
