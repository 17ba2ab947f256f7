#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::add =
    binary_op("add", kFourTypes, {call_binary<sylvite::add>});

Status add(const ImageView& a, const Operand& b, const MutableImageView& dst,
           const Context& context) {
  return run_binary(detail::ops::add, detail::kernels::add, {{a, b}}, dst, context);
}

}  // namespace sylvite
