#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::multiply = binary_op(
    "multiply", kFourTypes,
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::multiply(call.image(0), call.operands[1], dst, {call.numbers[0]}, context);
     },
     {{{"scale", 1}}}});

Status multiply(const ImageView& a, const Operand& b, const MutableImageView& dst,
                const ScaleOptions& options, const Context& context) {
  return run_binary(detail::ops::multiply, detail::kernels::multiply, {{a, b}, {options.scale}},
                    dst, context);
}

}  // namespace sylvite
