#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::threshold = {
    "threshold",
    kFourTypes,
    4,
    {{{"src"}}},
    {},
    {choice_of<ThresholdKind>("kind")},
    {[](const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
       return sylvite::threshold(
           call.image(0), dst,
           {call.numbers[0][0], static_cast<ThresholdKind>(call.choice), call.numbers[1]}, context);
     },
     {{{"level", 0}, {"value", 255}}}}};

Status threshold(const ImageView& src, const MutableImageView& dst, const ThresholdOptions& options,
                 const Context& context) {
  return run_pointwise(detail::ops::threshold,
                       {{src}, {options.level, options.value}, static_cast<int>(options.kind)}, dst,
                       context, [&] { return detail::kernels::threshold(src.type()); });
}

}  // namespace sylvite
