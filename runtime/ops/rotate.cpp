#include "ops/move_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::rotate = moving_op("rotate", Output::like_source);

Status rotate(const ImageView& src, const MutableImageView& dst, const RotateOptions& options,
              const Context& context) {
  return run_motion(detail::ops::rotate, src, detail::rotation("rotate", options), dst, context);
}

}  // namespace sylvite
