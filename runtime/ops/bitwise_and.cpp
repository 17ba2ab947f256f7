#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::bitwise_and = {"bitwise_and",
                                                       kIntegerTypes,
                                                       4,
                                                       {{{"a"}, {"b", Input::bits}}},
                                                       {},
                                                       {},
                                                       {call_binary<sylvite::bitwise_and>}};

Status bitwise_and(const ImageView& a, const Operand& b, const MutableImageView& dst,
                   const Context& context) {
  return run_binary(detail::ops::bitwise_and, detail::kernels::bitwise_and, {{a, b}}, dst, context);
}

}  // namespace sylvite
