#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::convert = {
    "convert",
    kConvertedTypes,
    4,
    {{{"src"}}},
    {Output::like_source, false, kConvertedTypes},
    {},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::convert(call.image(0), dst, {call.numbers[0], call.numbers[1]}, context);
     },
     {{{"scale", 1}, {"offset", 0}}}}};

Status convert(const ImageView& src, const MutableImageView& dst, const ConvertOptions& options,
               const Context& context) {
  return run_pointwise(detail::ops::convert, {{src}, {options.scale, options.offset}}, dst, context,
                       [&] { return detail::kernels::convert(src.type(), dst.type()); });
}

}  // namespace sylvite
