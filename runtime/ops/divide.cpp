#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::divide = binary_op(
    "divide", kFourTypes,
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::divide(call.image(0), call.operands[1], dst, {call.numbers[0]}, context);
     },
     {{{"scale", 1}}}});

Status divide(const ImageView& a, const Operand& b, const MutableImageView& dst,
              const ScaleOptions& options, const Context& context) {
  return run_binary(detail::ops::divide, detail::kernels::divide, {{a, b}, {options.scale}}, dst,
                    context);
}

}  // namespace sylvite
