#include "ops/separable_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::sobel = filter_op("sobel", kWeightedResults);

Status sobel(const ImageView& src, const MutableImageView& dst, const SobelOptions& options,
             const Context& context) {
  using namespace detail;
  const OpDescriptor& op = ops::sobel;
  SYLVITE_TRY(check_filter(op, src, dst, context, options.border, options.border_value));
  SeparableTaps taps;
  SYLVITE_TRY(sobel_taps(op.name, src.type(), dst.type(), options, taps));
  return run_separable(op.name, taps, options.border, options.border_value, src, dst, context);
}

}  // namespace sylvite
