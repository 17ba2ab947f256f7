#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>

#include "core/failure.h"
#include "core/tensor_checks.h"

namespace sylvite {
namespace {

// Saturating, so that an absurd shape reaches the op that refuses it.
int64_t product(int64_t a, int64_t b) {
  int64_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? INT64_MAX : result;
}

bool has_valid_extents(const TensorShape& shape) {
  const int64_t bits =
      shape.batch() | shape.channels() | shape.depth() | shape.height() | shape.width();
  return bits >= 0 && bits <= detail::kMaxExtent;
}

std::array<char, 112> describe(const TensorShape& shape) {
  std::array<char, 24> depth = {};
  if (shape.spatial_axes() == 3)
    std::snprintf(depth.data(), depth.size(), "%" PRId64 "x", shape.depth());
  std::array<char, 112> text = {};
  std::snprintf(text.data(), text.size(), "%" PRId64 "x%" PRId64 "x%s%" PRId64 "x%" PRId64,
                shape.batch(), shape.channels(), depth.data(), shape.height(), shape.width());
  return text;
}

}  // namespace

ImageLayout storage_layout(const TensorLayout& layout) {
  const TensorShape& shape = layout.shape;
  if (!has_valid_extents(shape)) return {-1, -1, 1, layout.row_bytes, layout.device};
  const int64_t volumes = shape.batch() * detail::volumes_in_sample(shape, layout.order);
  return {shape.width() * detail::inner_channels(shape, layout.order),
          product(volumes, shape.depth() * shape.height()), 1, layout.row_bytes, layout.device};
}

namespace detail {

Status check_tensor_layout(const char* op, const char* name, const TensorView& view) {
  if (view.order() < TensorOrder::channels_first || view.order() > TensorOrder::nc4hw4) {
    return failure(StatusCode::invalid_argument, "%s: %s has an unknown order", op, name);
  }
  const ImageView& storage = view.storage();
  const char* limit = nullptr;
  if (std::max(storage.width(), storage.height()) > kMaxExtent)
    limit = "2^31-1 rows, and elements in a row";
  if (product(storage.width(), storage.height()) > kMaxElements) limit = "2^32-1 elements";
  if (!has_valid_extents(view.shape())) limit = "0 to 2^31-1 for each extent";
  if (limit == nullptr) return check_layout({op, name, storage});
  return failure(StatusCode::invalid_argument, "%s: %s is %s; the limit is %s", op, name,
                 describe(view.shape()).data(), limit);
}

Status check_shape(const char* op, const char* name, const TensorShape& shape,
                   const TensorShape& wanted) {
  if (shape == wanted) return {};
  return failure(StatusCode::invalid_argument, "%s: %s is %s; it must be %s", op, name,
                 describe(shape).data(), describe(wanted).data());
}

Status check_tensor_output(const char* op, const TensorView& dst, const TensorShape& shape,
                           const TensorView& src) {
  const Argument from{op, "src", src.storage()};
  const Argument to{op, "dst", dst.storage()};
  SYLVITE_TRY(check_shape(op, "dst", dst.shape(), shape));
  SYLVITE_TRY(check_tensor_layout(op, "dst", dst));
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_same_pixels(to, from));
  SYLVITE_TRY(check_same_device(to, from));
  return check_disjoint(to, from);
}

}  // namespace detail
}  // namespace sylvite
