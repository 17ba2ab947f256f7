#include "descriptors.h"
#include "ops/extreme_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::dilate = morphology_op("dilate");

Status dilate(const ImageView& src, const MutableImageView& dst, const ElementOptions& options,
              const Context& context) {
  return run_extreme(detail::ops::dilate, true, src, dst, options, context);
}

}  // namespace sylvite
