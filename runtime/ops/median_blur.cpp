#include "core/failure.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/filter_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::median_blur = {
    "median_blur", kFiveTypes, 4, {{{"src"}}}, {}};

Status median_blur(const ImageView& src, const MutableImageView& dst,
                   const MedianBlurOptions& options, const Context& context) {
  using namespace detail;
  const char* op = ops::median_blur.name;
  SYLVITE_TRY(check_filter(ops::median_blur, src, dst, context));
  SYLVITE_TRY(check_median_size(op, options.size));
  if (src.empty()) return {};
  const WindowSide side = WindowSide::centred(options.size);
  FilterPass pass{side, side};
  pass.flips = flips_for(src.type());
  return launch_filter(kernels::median(src.type(), Side{side.length}), {op, context, src.device()},
                       pass, src, dst);
}

}  // namespace sylvite
