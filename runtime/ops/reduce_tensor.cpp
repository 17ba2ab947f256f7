// Along any axis, a dense tensor is `outer` images, each of which is reduced to a row of `inner`.
#include <cinttypes>

#include "core/tensor_checks.h"
#include "descriptors.h"
#include "ops/line_reducer.h"

namespace sylvite {
namespace {

using namespace detail;

constexpr const char* kOp = "reduce_tensor";

// By TensorAxis.
using Extents = std::array<int64_t, 5>;

Status check_dense(const char* name, const TensorView& view) {
  SYLVITE_TRY(check_tensor_layout(kOp, name, view));
  SYLVITE_TRY(check_view({kOp, name, view.storage()}));
  if (view.order() == TensorOrder::nc4hw4)
    return failure(StatusCode::unsupported, "%s: %s is nc4hw4; reorder it first", kOp, name);
  if (is_dense(view.storage())) return {};
  return failure(StatusCode::unsupported, "%s: %s has padded rows; it must be dense", kOp, name);
}

Status check_views(const TensorView& src, const TensorView& dst, const Extents& kept) {
  const Argument from{kOp, "src", src.storage()}, to{kOp, "dst", dst.storage()};
  const auto [batch, channels, depth, height, width] = kept;
  SYLVITE_TRY(check_dense("src", src));
  SYLVITE_TRY(check_dense("dst", dst));
  SYLVITE_TRY(check_source(ops::reduce, from));
  SYLVITE_TRY(check_output_type(ops::reduce, kOp, src.type(), dst.type()));
  SYLVITE_TRY(check_shape(kOp, "dst", dst.shape(),
                          src.shape().spatial_axes() == 3
                              ? TensorShape(batch, channels, depth, height, width)
                              : TensorShape(batch, channels, height, width)));
  if (dst.order() != src.order())
    return failure(StatusCode::invalid_argument, "%s: dst is not in the order of src", kOp);
  SYLVITE_TRY(check_same_device(to, from));
  return check_disjoint(to, from);
}

// The elements from one index of the axis to the next.
int64_t step_along(TensorAxis axis, Extents extents, TensorOrder order) {
  int64_t step = 1;
  if (order == TensorOrder::channels_last) {
    if (axis == TensorAxis::channels) return 1;
    step = std::exchange(extents[static_cast<size_t>(TensorAxis::channels)], 1);
  }
  for (size_t later = static_cast<size_t>(axis) + 1; later < extents.size(); ++later)
    step *= extents[later];
  return step;
}

}  // namespace

Status reduce_tensor(const TensorView& src, const MutableTensorView& dst,
                     const ReduceTensorOptions& options, const Context& context) {
  const TensorShape& shape = src.shape();
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_choice(kOp, "op", options.op));
  SYLVITE_TRY(check_choice(kOp, "axis", options.axis));
  if (options.axis == TensorAxis::depth && shape.spatial_axes() == 2)
    return failure(StatusCode::invalid_argument, "%s: options.axis is depth, but src is 2-D", kOp);
  Extents kept = {shape.batch(), shape.channels(), shape.depth(), shape.height(), shape.width()};
  const int64_t count = std::exchange(kept[static_cast<size_t>(options.axis)], 1);
  SYLVITE_TRY(check_views(src, dst, kept));
  if (dst.storage().empty()) return {};
  const int64_t results = dst.storage().width() * dst.storage().height();
  if (results > kMaxExtent) {
    return failure(StatusCode::invalid_argument,
                   "%s: dst has %" PRId64 " elements; the limit is 2^31-1", kOp, results);
  }

  const int64_t inner = step_along(options.axis, kept, src.order()), outer = results / inner;
  const auto as_image = [](const TensorView& view, int64_t width, int64_t height,
                           int64_t channels) {
    return ImageView(view.data(), view.type(), {width, height, channels, 0, view.device()});
  };
  const auto run = [&](LineReducer& reducer, int divisor) {
    if (inner <= 4 && outer > 1) {
      return reducer.along(as_image(src, count, outer, inner), as_image(dst, 1, outer, inner),
                           divisor);
    }
    const ImageView rows = as_image(src, inner, count * outer, 1),
                    totals = as_image(dst, inner, outer, 1);
    return outer == 1 ? reducer.down(rows, totals, divisor)
                      : reducer.down_in_shares(rows, totals, divisor);
  };
  return with_reducer(kOp, options.op, src.storage(), count, context, run);
}

}  // namespace sylvite
