#include "descriptors.h"
#include "ops/warp_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::warp_perspective =
    sampling_op("warp_perspective", {{{"src"}}}, Output::any_size);

Status warp_perspective(const ImageView& src, const PerspectiveMatrix& matrix,
                        const MutableImageView& dst, const WarpOptions& options,
                        const Context& context) {
  const auto& [x, y, w] = matrix.rows;
  return run_warp(detail::ops::warp_perspective, src,
                  {x[0], x[1], x[2], y[0], y[1], y[2], w[0], w[1], w[2]}, dst, options, context);
}

}  // namespace sylvite
