#include <cmath>

#include "ops/box_call.h"
#include "ops/pointwise_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::adaptive_threshold = {
    "adaptive_threshold", kFiveTypes, 4, {{{"src"}}}, {Output::like_source, false, {Type::u8}}};

Status adaptive_threshold(const ImageView& src, const MutableImageView& dst,
                          const AdaptiveThresholdOptions& options, const Context& context) {
  using namespace detail;
  const OpDescriptor& op = ops::adaptive_threshold;
  SYLVITE_TRY(check_filter(op, src, dst, context));
  SYLVITE_TRY(check_rectangle(op.name, src.type(), options.size));
  if (std::isnan(options.offset))
    return failure(StatusCode::invalid_argument, "%s: options.offset is NaN", op.name);
  const auto kernel = kernels::above_mean(src.type());
  SYLVITE_TRY(check_built(op.name, kernel.kernel, src.device()));
  if (src.empty()) return {};
  const bool fits_dst = src.type() == dst.type();
  const size_t bytes = (fits_dst ? 0 : Workspace::bytes_like(src)) + box_bytes(src, options.size);
  Workspace workspace(op.name, context, src.device());
  SYLVITE_TRY(workspace.open(bytes));
  const MutableImageView mean = fits_dst ? dst : workspace.image_like(src);
  SYLVITE_TRY(run_box(workspace, centred_box({options.size, Border::replicate}), src, mean));
  return launch_pointwise(op, kernel,
                          {{src, ImageView(mean)}, {options.offset}, options.inverted ? 1 : 0}, dst,
                          context);
}

}  // namespace sylvite
