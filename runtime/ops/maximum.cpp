#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::maximum =
    binary_op("maximum", kFourTypes, {call_binary<sylvite::maximum>});

Status maximum(const ImageView& a, const Operand& b, const MutableImageView& dst,
               const Context& context) {
  return run_binary(detail::ops::maximum, detail::kernels::maximum, {{a, b}}, dst, context);
}

}  // namespace sylvite
