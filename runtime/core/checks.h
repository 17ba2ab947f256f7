// Everything a kernel assumes of its arguments is checked here first: kernels check nothing.
#pragma once

#include <cstdint>

#include "core/cores.h"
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

inline uintptr_t address_of(const ImageView& view) {
  return reinterpret_cast<uintptr_t>(view.data());
}

inline uintptr_t end_of(const ImageView& view) {
  return address_of(view) + (view.height() - 1) * view.row_bytes() + used_row_bytes(view);
}

// The checks that every call makes take longer than a 64x64 kernel unless the usual case is
// settled inline. These hold the rules, and the inline functions below only shortcuts to "ok".
Status examine_context(const char* op, const Context& context);
Status examine_view(const Argument& argument);
Status examine_devices(const Argument& argument, const Argument& model);
Status examine_overlap(const Argument& output, const Argument& input);

inline Status check_context(const char* op, const Context& context) {
  const bool usual =
      context.threads >= 0 && context.scratch == nullptr && threads_in_environment() >= 0;
  return usual ? Status() : examine_context(op, context);
}

Status check_layout(const Argument& argument);

// The layout, and the pointer too.
inline Status check_view(const Argument& argument) {
  const ImageView& view = argument.view;
  const auto bits = [](int64_t value) { return static_cast<uint64_t>(value); };
  const bool usual =
      (bits(view.width()) | bits(view.height())) < (1U << 15) && bits(view.channels()) - 1 < 4 &&
      view.row_bytes() >= used_row_bytes(view) && view.row_bytes() <= kMaxExtent &&
      view.device() == Device::cpu() && view.type() >= Type::u8 && view.type() <= Type::f64 &&
      !view.is_stray_region() && view.data() != nullptr &&
      ((address_of(view) | bits(view.row_bytes())) & (size_of(view.type()) - 1)) == 0;
  return usual ? Status() : examine_view(argument);
}

// Includes check_view(): dst is a view like `src`, of any size, and apart from it.
Status check_like_source(const Argument& dst, const Argument& src);

// These take views that have passed check_view().
Status check_same_size(const Argument& argument, const Argument& model);
Status check_not_empty(const Argument& argument);
Status check_size(const Argument& argument, int64_t width, int64_t height);
Status check_same_pixels(const Argument& argument, const Argument& model);  // Type and channels.
Status check_pixels(const Argument& argument, Type type, int channels);
// Where a statistic writes this many values.
Status check_values(const Argument& argument, int count, Type type = Type::f64);

inline Status check_same_device(const Argument& argument, const Argument& model) {
  return argument.view.device() == model.view.device() ? Status()
                                                       : examine_devices(argument, model);
}

inline Status check_disjoint(const Argument& output, const Argument& input) {
  const bool apart = end_of(output.view) <= address_of(input.view) ||
                     end_of(input.view) <= address_of(output.view);
  return apart ? Status() : examine_overlap(output, input);
}

// The output may also be the input itself, if their elements and pixels are as large.
Status check_disjoint_or_in_place(const Argument& output, const Argument& input);
// An argument that is one number, or one for each channel of `src`.
Status check_number_count(const char* name, int count, const Argument& src);

// These include check_view().
Status check_alike(const Argument& argument, const Argument& model);  // All but its pitch.
Status check_mask(const Argument& mask, const Argument& src);
Status check_as_planned(const Argument& argument, const ImageView& planned);

}  // namespace sylvite::detail
