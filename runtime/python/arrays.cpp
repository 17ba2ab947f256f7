#include "arrays.h"

#include <string>

namespace sylvite::python {
namespace {

nb::object helper(const char* name) {
  return nb::module_::import_("sylvite._arrays").attr(name);
}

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

Borrowed::Borrowed(nb::handle array, const char* argument, std::optional<TensorOrder> order,
                   bool writable)
    : given_(nb::borrow(array)), used_(given_) {
  nb::ndarray<> changeable;
  if (nb::try_cast(given_, array_, false) && view(order) &&
      (!writable || nb::try_cast(given_, changeable, false)))
    return;
  used_ = helper("dense_copy")(given_, argument, writable);
  if (!nb::try_cast(used_, array_, false))
    raise(StatusCode::unsupported, argument + std::string(" is not an array of numbers"));
  const Status status = view(order);
  if (!status)
    raise(status.code(), argument + std::string(status.message()).substr(sizeof "view_of" - 1));
}

Status Borrowed::view(std::optional<TensorOrder> order) {
  const nb::dlpack::dtype type = array_.dtype();
  const detail::DlpackFields fields{const_cast<void*>(array_.data()),
                                    array_.device_type(),
                                    array_.device_id(),
                                    type.code,
                                    type.bits,
                                    type.lanes,
                                    static_cast<int>(array_.ndim()),
                                    array_.shape_ptr(),
                                    array_.stride_ptr()};
  if (reinterpret_cast<uintptr_t>(fields.data) % std::max<size_t>(array_.itemsize(), 1) != 0) {
    return {StatusCode::unsupported, "view_of: its elements are not aligned"};
  }
  if (order) {
    const Result<MutableTensorView> found = detail::dlpack_tensor(fields, *order);
    if (found) tensor_ = found.value();
    return found.status();
  }
  const Result<MutableImageView> found = detail::dlpack_image(fields);
  if (found) image_ = found.value();
  return found.status();
}

nb::object Borrowed::finish() const {
  if (!used_.is(given_)) given_[nb::ellipsis()] = used_;
  return given_;
}

}  // namespace sylvite::python
