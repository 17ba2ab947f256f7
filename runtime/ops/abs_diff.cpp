#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::abs_diff =
    binary_op("abs_diff", kFourTypes, {call_binary<sylvite::abs_diff>});

Status abs_diff(const ImageView& a, const Operand& b, const MutableImageView& dst,
                const Context& context) {
  return run_binary(detail::ops::abs_diff, detail::kernels::abs_diff, {{a, b}}, dst, context);
}

}  // namespace sylvite
