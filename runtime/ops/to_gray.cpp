#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::to_gray = {
    "to_gray",
    kU8U16F32,
    4,
    {{{"src"}}},
    {Output::one_channel},
    {choice_of<ChannelOrder>("order")},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
      return sylvite::to_gray(call.image(0), dst, {static_cast<ChannelOrder>(call.choice)},
                              context);
    }}};

Status to_gray(const ImageView& src, const MutableImageView& dst, const ToGrayOptions& options,
               const Context& context) {
  using namespace detail;
  const PointwiseCall call{{src}, {}, static_cast<int>(options.order)};
  SYLVITE_TRY(check_operands(ops::to_gray, call, context));
  SYLVITE_TRY(check_channel_order(options.order, src.channels()));
  SYLVITE_TRY(check_result(ops::to_gray, call, dst, 1));
  return launch_pointwise(ops::to_gray, kernels::to_gray(src.type(), options.order), call, dst,
                          context);
}

}  // namespace sylvite
