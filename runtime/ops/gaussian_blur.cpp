#include "ops/separable_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::gaussian_blur = filter_op("gaussian_blur");

Status gaussian_blur(const ImageView& src, const MutableImageView& dst,
                     const GaussianBlurOptions& options, const Context& context) {
  using namespace detail;
  const OpDescriptor& op = ops::gaussian_blur;
  SYLVITE_TRY(check_filter(op, src, dst, context, options.border, options.border_value));
  SeparableTaps taps;
  SYLVITE_TRY(gaussian_taps(op.name, src.type(), options, taps));
  return run_separable(op.name, taps, options.border, options.border_value, src, dst, context);
}

}  // namespace sylvite
