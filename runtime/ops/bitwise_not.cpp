#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::bitwise_not = {
    "bitwise_not",
    kIntegerTypes,
    4,
    {{{"a"}}},
    {},
    {},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
      return sylvite::bitwise_not(call.image(0), dst, context);
    }}};

Status bitwise_not(const ImageView& a, const MutableImageView& dst, const Context& context) {
  return run_pointwise(detail::ops::bitwise_not, {{a}}, dst, context,
                       [&] { return detail::kernels::bitwise_not(a.type()); });
}

}  // namespace sylvite
