#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::bitwise_xor = {"bitwise_xor",
                                                       kIntegerTypes,
                                                       4,
                                                       {{{"a"}, {"b", Input::bits}}},
                                                       {},
                                                       {},
                                                       {call_binary<sylvite::bitwise_xor>}};

Status bitwise_xor(const ImageView& a, const Operand& b, const MutableImageView& dst,
                   const Context& context) {
  return run_binary(detail::ops::bitwise_xor, detail::kernels::bitwise_xor, {{a, b}}, dst, context);
}

}  // namespace sylvite
