#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::compare = {
    "compare",
    kFourTypes,
    4,
    {{{"a"}, {"b", Input::operand}}},
    {Output::like_source, false, {Type::u8}},
    {choice_of<Comparison>("op")},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
      return sylvite::compare(call.image(0), call.operands[1], dst,
                              {static_cast<Comparison>(call.choice)}, context);
    }}};

Status compare(const ImageView& a, const Operand& b, const MutableImageView& dst,
               const CompareOptions& options, const Context& context) {
  return run_binary(detail::ops::compare, detail::kernels::compare,
                    {{a, b}, {}, static_cast<int>(options.op)}, dst, context);
}

}  // namespace sylvite
