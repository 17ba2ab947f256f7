#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::subtract =
    binary_op("subtract", kFourTypes, {call_binary<sylvite::subtract>});

Status subtract(const ImageView& a, const Operand& b, const MutableImageView& dst,
                const Context& context) {
  return run_binary(detail::ops::subtract, detail::kernels::subtract, {{a, b}}, dst, context);
}

}  // namespace sylvite
