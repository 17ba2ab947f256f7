#include "ops/move_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::transpose = moving_op("transpose", Output::transposed);

Status transpose(const ImageView& src, const MutableImageView& dst, const Context& context) {
  return run_motion(detail::ops::transpose, src, detail::Motion{false, false, true}, dst, context);
}

}  // namespace sylvite
