// Everything a kernel assumes of its arguments is checked here first: kernels check nothing.
#pragma once

#include <cstdint>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite::detail {

constexpr int64_t kMaxExtent = INT32_MAX;
constexpr int64_t kMaxElements = UINT32_MAX;

// A view, with what to call it in a message.
struct Argument {
  const char* op;
  const char* name;
  const ImageView& view;
};

inline int64_t row_elements(const ImageView& view) {
  return view.width() * view.channels();
}

inline int64_t used_row_bytes(const ImageView& view) {
  return row_elements(view) * size_of(view.type());
}

inline bool is_dense(const ImageView& view) {
  return view.height() <= 1 || view.row_bytes() == used_row_bytes(view);
}

Status check_context(const char* op, const Context& context);
Status check_layout(const Argument& argument);
// The layout, and the pointer too.
Status check_view(const Argument& argument);

// These take views that have passed check_view().
Status check_same_size(const Argument& argument, const Argument& model);
Status check_same_pixels(const Argument& argument, const Argument& model);  // Type and channels.
Status check_same_device(const Argument& argument, const Argument& model);
Status check_disjoint(const Argument& output, const Argument& input);

// Includes check_view().
Status check_mask(const Argument& mask, const Argument& src);

}  // namespace sylvite::detail
