#include "ops/box_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::box_blur = filter_op("box_blur");

Status box_blur(const ImageView& src, const MutableImageView& dst, const BoxBlurOptions& options,
                const Context& context) {
  using namespace detail;
  const char* op = ops::box_blur.name;
  SYLVITE_TRY(check_filter(ops::box_blur, src, dst, context, options.border, options.border_value));
  SYLVITE_TRY(check_rectangle(op, src.type(), options.size));
  if (src.empty()) return {};
  Workspace workspace(op, context, src.device());
  SYLVITE_TRY(workspace.open(box_bytes(src, options.size)));
  return run_box(workspace, centred_box(options), src, dst);
}

}  // namespace sylvite
