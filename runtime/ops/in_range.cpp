#include "ops/pointwise_call.h"
#include "paths/pixel.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::in_range = {
    "in_range",
    kFourTypes,
    4,
    {{{"src"}}},
    {Output::one_channel, false, {Type::u8}},
    {},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::in_range(call.image(0), dst, {call.numbers[0], call.numbers[1]}, context);
     },
     {{{"low", 0}, {"high", 0}}}}};

Status in_range(const ImageView& src, const MutableImageView& dst, const InRangeOptions& options,
                const Context& context) {
  return run_pointwise(
      detail::ops::in_range, {{src}, {options.low, options.high}}, dst, context,
      [&] { return detail::kernels::in_range(src.type(), detail::pixel_with(src.channels())); });
}

}  // namespace sylvite
