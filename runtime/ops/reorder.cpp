#include "core/launch.h"
#include "core/tensor_checks.h"
#include "kernel_tables.h"

namespace sylvite {

Status reorder(const TensorView& src, const MutableTensorView& dst, const Context& context) {
  using namespace detail;
  constexpr const char* kOp = "reorder";
  const TensorShape& shape = src.shape();
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_tensor_layout(kOp, "src", src));
  SYLVITE_TRY(check_view({kOp, "src", src.storage()}));
  SYLVITE_TRY(check_tensor_output(kOp, dst, shape, src));
  const bool to_blocks = dst.order() == TensorOrder::nc4hw4;
  if (to_blocks == (src.order() == TensorOrder::nc4hw4)) {
    return failure(StatusCode::unsupported, "%s: exactly one of src and dst must be nc4hw4", kOp);
  }
  if (src.type() == Type::f64) return failure(StatusCode::unsupported, "%s: src is f64", kOp);
  if (src.storage().empty()) return {};

  // Dense rows are joined, so that narrow ones fill the vectors.
  const int64_t all_rows = shape.depth() * shape.height();
  const bool joins =
      is_dense(src.storage()) && is_dense(dst.storage()) &&
      std::max(src.storage().width(), dst.storage().width()) * all_rows <= kMaxExtent;
  const int64_t joined = joins ? all_rows : 1;
  const auto buffer = [&](const ImageView& storage) {
    const auto stride =
        static_cast<int>(rows_of(storage).stride * (storage.height() > joined ? joined : 1));
    return KernelBuffer<2>(storage.data(), storage.device(), {{{0, 1, 1}, {0, 1, stride}}});
  };
  KernelBuffer<2> source = buffer(src.storage());
  KernelBuffer<2> output = buffer(dst.storage());
  const auto batch = static_cast<int>(shape.batch());
  const auto channels = static_cast<int>(shape.channels());
  const auto width = static_cast<int>(shape.width() * joined);
  const auto rows = static_cast<int>(all_rows / joined);
  const bool channels_last = (to_blocks ? src : dst).order() == TensorOrder::channels_last;
  return launch(tables::reorder.find(src.type(), (to_blocks ? 2 : 0) + (channels_last ? 1 : 0)),
                {kOp, context, src.device()}, source, batch, channels, width, rows, output);
}

}  // namespace sylvite
