#include "ops/binary.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::abs_diff =
    binary_op("abs_diff", kFourTypes, {sylvite::abs_diff, sylvite::abs_diff});

Status abs_diff(const ImageView& a, const ImageView& b, const MutableImageView& dst,
                const Context& context) {
  return run_binary(detail::ops::abs_diff, detail::kernels::abs_diff, a, b, dst, context);
}

Status abs_diff(const ImageView& a, const Numbers& b, const MutableImageView& dst,
                const Context& context) {
  return run_binary(detail::ops::abs_diff, detail::kernels::abs_diff, a, b, dst, context);
}

}  // namespace sylvite
