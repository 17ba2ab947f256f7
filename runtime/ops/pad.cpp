#include "ops/move_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::pad =
    moving_op("pad", Output::like_source, choice_of<Border>("border"));

Status pad(const ImageView& src, const MutableImageView& dst, const PadOptions& options,
           const Context& context) {
  return run_motion(detail::ops::pad, src, detail::padding("pad", options), dst, context);
}

}  // namespace sylvite
