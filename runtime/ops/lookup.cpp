#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::lookup = {
    "lookup",
    kIndexTypes,
    4,
    {{{"src"}, {"table", Input::table}}},
    {Output::like_source, false, kU8U16F32},
    {},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
      return sylvite::lookup(call.image(0), call.image(1), dst, context);
    }}};

Status lookup(const ImageView& src, const ImageView& table, const MutableImageView& dst,
              const Context& context) {
  return run_pointwise(detail::ops::lookup, {{src, table}}, dst, context,
                       [&] { return detail::kernels::lookup(src.type(), dst.type()); });
}

}  // namespace sylvite
