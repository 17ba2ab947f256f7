#include "descriptors.h"
#include "ops/extreme_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::erode = morphology_op("erode");

Status erode(const ImageView& src, const MutableImageView& dst, const ElementOptions& options,
             const Context& context) {
  return run_extreme(detail::ops::erode, false, src, dst, options, context);
}

}  // namespace sylvite
