#include "core/checks.h"

#include <array>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "core/failure.h"

namespace sylvite::detail {
namespace {

[[gnu::cold, gnu::format(printf, 3, 4)]] Status refusal(StatusCode code, const Argument& argument,
                                                        const char* format, ...) {
  std::array<char, sizeof(Status)> cause;
  va_list values;
  va_start(values, format);
  std::vsnprintf(cause.data(), cause.size(), format, values);
  va_end(values);
  return failure(code, "%s: %s %s", argument.op, argument.name, cause.data());
}

constexpr StatusCode kInvalid = StatusCode::invalid_argument;

std::array<char, 32> describe(Device device) {
  std::array<char, 32> text = {"the CPU"};
  if (device.is_cuda()) std::snprintf(text.data(), text.size(), "CUDA device %d", device.index);
  return text;
}

// Whether any row of `view` has a byte in [begin, end).
bool touches(const ImageView& view, uintptr_t begin, uintptr_t end) {
  if (end <= address_of(view) || begin >= end_of(view)) return false;
  if (begin <= address_of(view)) return true;
  const auto pitch = static_cast<uintptr_t>(view.row_bytes());
  const uintptr_t into_row = (begin - address_of(view)) % pitch;
  return into_row < static_cast<uintptr_t>(used_row_bytes(view)) || begin - into_row + pitch < end;
}

bool share_a_byte(const ImageView& a, const ImageView& b) {
  if (a.empty() || b.empty() || a.device() != b.device()) return false;
  if (!touches(b, address_of(a), end_of(a))) return false;
  for (int64_t y = 0; y < a.height(); ++y) {
    const uintptr_t row = address_of(a) + y * a.row_bytes();
    if (touches(b, row, row + used_row_bytes(a))) return true;
  }
  return false;
}

Status check_pitch(const Argument& argument) {
  const ImageView& view = argument.view;
  if (view.row_bytes() < 0) {
    return refusal(StatusCode::unsupported, argument,
                   "has a negative pitch (%" PRId64 " bytes); rows must run forwards",
                   view.row_bytes());
  }
  if (view.row_bytes() < used_row_bytes(view)) {
    return refusal(kInvalid, argument,
                   "has a pitch of %" PRId64 " bytes, shorter than its rows of %" PRId64,
                   view.row_bytes(), used_row_bytes(view));
  }
  if (view.row_bytes() > kMaxExtent) {
    return refusal(kInvalid, argument, "has a pitch of %" PRId64 " bytes; the limit is 2^31-1",
                   view.row_bytes());
  }
  if ((view.row_bytes() & (size_of(view.type()) - 1)) != 0) {
    return refusal(StatusCode::unsupported, argument,
                   "has a pitch of %" PRId64 " bytes, which is not a whole number of %s elements",
                   view.row_bytes(), name(view.type()));
  }
  return {};
}

}  // namespace

Status examine_context(const char* op, const Context& context) {
  if (context.threads < 0) {
    return failure(kInvalid, "%s: context.threads is negative (%d)", op, context.threads);
  }
  if (context.threads == 0 && threads_in_environment() < 0) {
    const char* text = std::getenv(kThreadsVariable);
    return failure(kInvalid, "%s: the environment's %s is '%s'; it must be a number of threads", op,
                   kThreadsVariable, text != nullptr ? text : "");
  }
  if (reinterpret_cast<uintptr_t>(context.scratch) % 16 != 0) {
    return failure(kInvalid, "%s: context.scratch is not on a 16-byte boundary", op);
  }
  return {};
}

Status check_layout(const Argument& argument) {
  const ImageView& view = argument.view;
  if (view.is_stray_region()) {
    return refusal(kInvalid, argument, "is a region that does not lie within its image");
  }
  if (view.type() < Type::u8 || view.type() > Type::f64) {
    return refusal(kInvalid, argument, "has an unknown element type");
  }
  if (view.device() != Device::cpu() && (!view.device().is_cuda() || view.device().index < 0)) {
    return refusal(kInvalid, argument, "is on an unknown device (index %d)", view.device().index);
  }
  if (view.channels() < 1 || view.channels() > 4) {
    return refusal(StatusCode::unsupported, argument,
                   "has %" PRId64 " channels; images have 1 to 4", view.channels());
  }
  if (view.width() < 0 || view.height() < 0 || view.width() > kMaxExtent ||
      view.height() > kMaxExtent) {
    return refusal(kInvalid, argument,
                   "is %" PRId64 "x%" PRId64 "; each extent must be 0 to 2^31-1", view.width(),
                   view.height());
  }
  // In u64, which holds 4 * (2^31)^2 - 1.
  if (static_cast<uint64_t>(row_elements(view)) * static_cast<uint64_t>(view.height()) >
      static_cast<uint64_t>(kMaxElements)) {
    return refusal(kInvalid, argument,
                   "is %" PRId64 "x%" PRId64 "x%" PRId64 "; the limit is 2^32-1 elements",
                   view.width(), view.height(), view.channels());
  }
  return check_pitch(argument);
}

Status examine_view(const Argument& argument) {
  const ImageView& view = argument.view;
  SYLVITE_TRY(check_layout(argument));
  if (view.empty()) return {};
  if (view.data() == nullptr) return refusal(kInvalid, argument, "has a null pointer");
  if ((address_of(view) & (size_of(view.type()) - 1)) != 0) {
    return refusal(kInvalid, argument, "has a pointer that is not aligned for %s elements",
                   name(view.type()));
  }
  return {};
}

Status check_same_size(const Argument& argument, const Argument& model) {
  const ImageView& a = argument.view;
  const ImageView& b = model.view;
  if (a.width() == b.width() && a.height() == b.height()) return {};
  return refusal(kInvalid, argument, "is %" PRId64 "x%" PRId64 ", but %s is %" PRId64 "x%" PRId64,
                 a.width(), a.height(), model.name, b.width(), b.height());
}

Status check_like_source(const Argument& dst, const Argument& src) {
  SYLVITE_TRY(check_view(dst));
  SYLVITE_TRY(check_same_pixels(dst, src));
  SYLVITE_TRY(check_same_device(dst, src));
  return check_disjoint(dst, src);
}

Status check_not_empty(const Argument& argument) {
  const ImageView& view = argument.view;
  if (!view.empty()) return {};
  return refusal(kInvalid, argument, "is %" PRId64 "x%" PRId64 "; each side must be at least 1",
                 view.width(), view.height());
}

Status check_size(const Argument& argument, int64_t width, int64_t height) {
  const ImageView& view = argument.view;
  if (view.width() == width && view.height() == height) return {};
  return refusal(kInvalid, argument, "is %" PRId64 "x%" PRId64 "; it must be %" PRId64 "x%" PRId64,
                 view.width(), view.height(), width, height);
}

Status check_same_pixels(const Argument& argument, const Argument& model) {
  const ImageView& a = argument.view;
  const ImageView& b = model.view;
  if (a.type() != b.type()) {
    return refusal(kInvalid, argument, "is %s, but %s is %s", name(a.type()), model.name,
                   name(b.type()));
  }
  if (a.channels() == b.channels()) return {};
  return refusal(kInvalid, argument, "has %" PRId64 " channels, but %s has %" PRId64, a.channels(),
                 model.name, b.channels());
}

Status examine_devices(const Argument& argument, const Argument& model) {
  if (argument.view.device() == model.view.device()) return {};
  return refusal(kInvalid, argument, "is on %s, but %s is on %s",
                 describe(argument.view.device()).data(), model.name,
                 describe(model.view.device()).data());
}

Status examine_overlap(const Argument& output, const Argument& input) {
  if (!share_a_byte(output.view, input.view)) return {};
  return refusal(kInvalid, output, "overlaps %s", input.name);
}

Status check_pixels(const Argument& argument, Type type, int channels) {
  const ImageView& view = argument.view;
  if (view.type() == type && view.channels() == channels) return {};
  return refusal(kInvalid, argument, "is %s with %" PRId64 " channels; it must be %s with %d",
                 name(view.type()), view.channels(), name(type), channels);
}

Status check_values(const Argument& argument, int count, Type type) {
  const ImageView& view = argument.view;
  const int64_t elements = row_elements(view) * view.height();
  if (view.type() != type || elements != count) {
    return refusal(kInvalid, argument, "has %" PRId64 " %s elements; it must have %d of %s",
                   elements, name(view.type()), count, name(type));
  }
  if (is_dense(view)) return {};
  return refusal(StatusCode::unsupported, argument, "has padded rows; it must be dense");
}

Status check_disjoint_or_in_place(const Argument& output, const Argument& input) {
  const ImageView &to = output.view, &from = input.view;
  const bool in_place = to.data() == from.data() && size_of(to.type()) == size_of(from.type()) &&
                        to.channels() == from.channels() &&
                        (to.row_bytes() == from.row_bytes() || from.height() == 1);
  return in_place ? Status() : check_disjoint(output, input);
}

Status check_number_count(const char* name, int count, const Argument& src) {
  if (count == 1 || count == src.view.channels()) return {};
  return failure(kInvalid, "%s: %s has %d numbers, but %s has %" PRId64 " channels", src.op, name,
                 count, src.name, src.view.channels());
}

Status check_alike(const Argument& argument, const Argument& model) {
  SYLVITE_TRY(check_view(argument));
  SYLVITE_TRY(check_same_size(argument, model));
  SYLVITE_TRY(check_same_pixels(argument, model));
  return check_same_device(argument, model);
}

Status check_mask(const Argument& mask, const Argument& src) {
  SYLVITE_TRY(check_view(mask));
  SYLVITE_TRY(check_pixels(mask, Type::u8, 1));
  SYLVITE_TRY(check_same_size(mask, src));
  return check_same_device(mask, src);
}

Status check_as_planned(const Argument& argument, const ImageView& planned) {
  const Argument model{argument.op, "the planned source", planned};
  SYLVITE_TRY(check_alike(argument, model));
  if (argument.view.row_bytes() == planned.row_bytes()) return {};
  return refusal(kInvalid, argument, "has a pitch of %" PRId64 " bytes, but %s has %" PRId64,
                 argument.view.row_bytes(), model.name, planned.row_bytes());
}

}  // namespace sylvite::detail
