#include "core/launch.h"
#include "core/tensor_checks.h"
#include "descriptors.h"
#include "kernel_tables.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::reorder = {
    "reorder",        kSevenTypes | TypeSet{Type::u32, Type::f16},
    kAnyChannels,     {{{"src"}}},
    {Output::blocks}, {choice_of<TensorOrder>("order"), choice_of<TensorOrder>("to")}};

Status reorder(const TensorView& src, const MutableTensorView& dst, const Context& context) {
  using namespace detail;
  constexpr const char* kOp = "reorder";
  const TensorShape& shape = src.shape();
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_tensor_layout(kOp, "src", src));
  SYLVITE_TRY(check_view({kOp, "src", src.storage()}));
  SYLVITE_TRY(check_tensor_output(kOp, dst, shape, src));
  const bool to_blocks = dst.order() == TensorOrder::nc4hw4;
  if (src.order() == dst.order()) {
    return failure(StatusCode::unsupported, "%s: src and dst are both %s; they must differ", kOp,
                   word_for(src.order()));
  }
  SYLVITE_TRY(check_source(ops::reorder, {kOp, "src", src.storage()}));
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
  const bool channels_last = (to_blocks ? src : dst).order() == TensorOrder::channels_last;
  const auto without_blocks = [&](Pixel pixel) {
    return kernels::reorder_channels(
        src.type(), ChannelsLast{src.order() == TensorOrder::channels_last}, pixel);
  };
  const bool has_three =
      shape.channels() == 3 && is_built(without_blocks(Pixel::c3).kernel, src.device());
  return launch(to_blocks || src.order() == TensorOrder::nc4hw4
                    ? kernels::reorder(src.type(), ToBlocks{to_blocks}, ChannelsLast{channels_last})
                    : without_blocks(has_three ? Pixel::c3 : Pixel::any),
                {kOp, context, src.device()},
                {.src = buffer(src.storage()),
                 .samples = static_cast<int>(shape.batch()),
                 .channels = static_cast<int>(shape.channels()),
                 .width = static_cast<int>(shape.width() * joined),
                 .rows = static_cast<int>(all_rows / joined),
                 .dst = buffer(dst.storage())});
}

}  // namespace sylvite
