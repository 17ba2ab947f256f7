#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::magnitude = {
    "magnitude",
    kGradientTypes,
    4,
    {{{"x"}, {"y", Input::like_source}}},
    {Output::like_source, false, kFourTypes},
    {choice_of<Norm>("norm")},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
      return sylvite::magnitude(call.image(0), call.image(1), dst, {static_cast<Norm>(call.choice)},
                                context);
    }}};

Status magnitude(const ImageView& x, const ImageView& y, const MutableImageView& dst,
                 const MagnitudeOptions& options, const Context& context) {
  return run_pointwise(detail::ops::magnitude, {{x, y}, {}, static_cast<int>(options.norm)}, dst,
                       context, [&] { return detail::kernels::magnitude(x.type(), dst.type()); });
}

}  // namespace sylvite
