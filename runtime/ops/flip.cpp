#include "ops/move_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::flip = moving_op("flip", Output::like_source);

Status flip(const ImageView& src, const MutableImageView& dst, const FlipOptions& options,
            const Context& context) {
  return run_motion(detail::ops::flip, src, detail::Motion{options.horizontal, options.vertical},
                    dst, context);
}

}  // namespace sylvite
