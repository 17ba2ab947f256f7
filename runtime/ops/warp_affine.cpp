#include "descriptors.h"
#include "ops/warp_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::warp_affine =
    sampling_op("warp_affine", {{{"src"}}}, Output::any_size);

Status warp_affine(const ImageView& src, const AffineMatrix& matrix, const MutableImageView& dst,
                   const WarpOptions& options, const Context& context) {
  const auto& [x, y] = matrix.rows;
  return run_warp(detail::ops::warp_affine, src, {x[0], x[1], x[2], y[0], y[1], y[2], 0, 0, 1}, dst,
                  options, context);
}

}  // namespace sylvite
