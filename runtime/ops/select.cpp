#include "ops/pointwise_call.h"
#include "paths/pixel.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::select = {
    "select",
    kFourTypes,
    4,
    {{{"a"}, {"b", Input::operand}, {"mask", Input::mask}}},
    {},
    {},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
      return sylvite::select(call.image(2), call.image(0), call.operands[1], dst, context);
    }}};

Status select(const ImageView& mask, const ImageView& a, const Operand& b,
              const MutableImageView& dst, const Context& context) {
  const auto find = b.is_image() ? detail::kernels::select : detail::kernels::select_number;
  return run_pointwise(detail::ops::select, {{a, b, mask}}, dst, context,
                       [&] { return find(a.type(), detail::pixel_with(a.channels())); });
}

}  // namespace sylvite
