#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::bitwise_or = {"bitwise_or",
                                                      kIntegerTypes,
                                                      4,
                                                      {{{"a"}, {"b", Input::bits}}},
                                                      {},
                                                      {},
                                                      {call_binary<sylvite::bitwise_or>}};

Status bitwise_or(const ImageView& a, const Operand& b, const MutableImageView& dst,
                  const Context& context) {
  return run_binary(detail::ops::bitwise_or, detail::kernels::bitwise_or, {{a, b}}, dst, context);
}

}  // namespace sylvite
