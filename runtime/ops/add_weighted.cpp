#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::add_weighted = binary_op(
    "add_weighted", kFourTypes,
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::add_weighted(call.image(0), call.operands[1], dst,
                                    {call.numbers[0], call.numbers[1], call.numbers[2]}, context);
     },
     {{{"alpha", 1}, {"beta", 1}, {"gamma", 0}}}});

Status add_weighted(const ImageView& a, const Operand& b, const MutableImageView& dst,
                    const AddWeightedOptions& options, const Context& context) {
  return run_binary(detail::ops::add_weighted, detail::kernels::add_weighted,
                    {{a, b}, {options.alpha, options.beta, options.gamma}}, dst, context);
}

}  // namespace sylvite
