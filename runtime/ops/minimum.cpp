#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::minimum =
    binary_op("minimum", kFourTypes, {call_binary<sylvite::minimum>});

Status minimum(const ImageView& a, const Operand& b, const MutableImageView& dst,
               const Context& context) {
  return run_binary(detail::ops::minimum, detail::kernels::minimum, {{a, b}}, dst, context);
}

}  // namespace sylvite
