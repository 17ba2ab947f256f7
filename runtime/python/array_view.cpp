#include "array_view.h"

#include <cstring>

#include "core/checks.h"
#include "core/failure.h"
#include "core/tensor_checks.h"

namespace sylvite::python {
namespace {

Status describe(const detail::DlpackFields& fields, int axes, ArrayView& view) {
  if (axes >= 0) {
    const auto found = detail::dlpack_tensor(fields, static_cast<TensorOrder>(axes));
    if (found) view.tensor = found.value();
    return found.status();
  }
  if (axes == kAsValues && fields.rank == 1) {
    const std::array<int64_t, 2> shape = {1, fields.shape[0]};
    const std::array<int64_t, 2> strides = {0, fields.axis(0).elements};
    detail::DlpackFields row = fields;
    row.rank = 2;
    row.shape = shape.data();
    row.strides = strides.data();
    return describe(row, kAsImage, view);
  }
  const auto found = detail::dlpack_image(fields);
  if (found) view.image = found.value();
  return found.status();
}

}  // namespace

Result<ArrayView> view_array(detail::DlpackFields fields, const char* argument, int axes) {
  ArrayView view;
  const bool is_aligned =
      reinterpret_cast<uintptr_t>(fields.data) % std::max(fields.bits / 8, 1) == 0;
  view.is_direct = is_aligned && describe(fields, axes, view);
  if (view.is_direct) return view;

  // What is wrong with the copy too is said before the copy is made.
  fields.strides = nullptr;
  if (const Status status = describe(fields, axes, view); !status)
    return detail::failure(status.code(), "%s%s", argument,
                           status.message() + std::strlen("view_of"));
  const Status size = axes >= 0 ? detail::check_tensor_layout("", argument, view.tensor)
                                : detail::check_layout({"", argument, view.image});
  if (!size) return Status(size.code(), size.message() + std::strlen(": "));
  return view;
}

}  // namespace sylvite::python
