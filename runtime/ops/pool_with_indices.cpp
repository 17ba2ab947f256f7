#include <cinttypes>

#include "core/tensor_checks.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/pool_call.h"
#include "ops/pool_launch.h"

namespace sylvite {
namespace {

using namespace detail;

constexpr const char* kOp = "pool_with_indices";

Status check_indexing(const TensorView& src, PoolIndexing indexing) {
  SYLVITE_TRY(check_choice(kOp, "indexing", indexing));
  const TensorShape& shape = src.shape();
  const bool is_whole = indexing != PoolIndexing::in_plane;
  if (is_whole && src.order() == TensorOrder::nc4hw4)
    return failure(StatusCode::unsupported, "%s: src is nc4hw4, so indexing must be in_plane", kOp);
  if (src.storage().empty()) return {};
  const int64_t places = shape.depth() * shape.height() * shape.width() *
                         (is_whole ? shape.batch() * shape.channels() : 1);
  if (places <= INT32_MAX) return {};
  return failure(StatusCode::invalid_argument,
                 "%s: src has %" PRId64 " places to count; an s32 holds 2^31-1", kOp, places);
}

Status check_indices(const TensorView& indices, const TensorShape& shape, const TensorView& src,
                     const TensorView& dst) {
  const Argument argument{kOp, "indices", indices.storage()}, from{kOp, "src", src.storage()};
  SYLVITE_TRY(check_shape(kOp, "indices", indices.shape(), shape));
  SYLVITE_TRY(check_tensor_layout(kOp, "indices", indices));
  if (indices.order() != src.order())
    return failure(StatusCode::invalid_argument, "%s: indices is not in the order of src", kOp);
  SYLVITE_TRY(check_view(argument));
  SYLVITE_TRY(check_pixels(argument, Type::s32, 1));
  SYLVITE_TRY(check_same_device(argument, from));
  SYLVITE_TRY(check_disjoint(argument, from));
  return check_disjoint(argument, {kOp, "dst", dst.storage()});
}

}  // namespace

Status pool_with_indices(const TensorView& src, const MutableTensorView& dst,
                         const MutableTensorView& indices, const PoolOptions& options,
                         PoolIndexing indexing, const Context& context) {
  PoolGeometry geometry;
  SYLVITE_TRY(check_tensor_layout(kOp, "src", src));
  SYLVITE_TRY(check_view({kOp, "src", src.storage()}));
  SYLVITE_TRY(find_geometry(kOp, src, options, geometry));
  if (!geometry.is_extreme()) {
    return failure(StatusCode::invalid_argument,
                   "%s: options.kind is %s; only max and min have indices", kOp,
                   word_for(options.kind));
  }
  SYLVITE_TRY(check_indexing(src, indexing));
  SYLVITE_TRY(check_tensor_output(kOp, dst, geometry.output, src));
  SYLVITE_TRY(check_indices(indices, geometry.output, src, dst));

  geometry.kind = PoolKind::lp;  // Whose totals are as wide, and so which walks in the same way.
  const PoolCall call{geometry, size_of(src.type()), src.device().is_cuda(), false, false};
  const PoolRow& walk = definition_for(call);
  const auto kernel = kernels::pool_indices(src.type(), walk.path);
  SYLVITE_TRY(check_built(kOp, kernel.kernel, src.device()));
  SYLVITE_TRY(pool_once(kOp, nullptr, src, dst, options, context));
  if (dst.storage().empty()) return {};
  const TensorShape& shape = src.shape();
  return launch_pool(
      {kernel, walk.form.loops}, {kOp, context, src.device()}, call, src.storage(),
      indices.storage(),
      {.is_least = options.kind == PoolKind::min,
       .is_signed = src.type() == Type::s8 || src.type() == Type::s16,
       .indexing = static_cast<int>(indexing),
       .sides = std::array{static_cast<int>(shape.width()), static_cast<int>(shape.height()),
                           static_cast<int>(shape.depth())}});
}

}  // namespace sylvite
