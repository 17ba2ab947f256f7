#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::min_max = statistic_op("min_max", 2);

detail::Fold detail::describe_min_max(const char* op, const ImageView& src,
                                      const std::optional<ImageView>& mask) {
  return {op,
          ops::min_max,
          {kernels::min_max, nullptr, kernels::locate_by_chunks},
          FoldChannels::merged,
          src,
          mask,
          nullptr,
          false,
          true};
}

Result<MinMax> min_max(const ImageView& src, const StatisticsOptions& options,
                       const Context& context) {
  return detail::fold_and(
      detail::describe_min_max("min_max", src, options.mask), context,
      [](const detail::FoldValues& values) { return MinMax{values[0], values[1]}; });
}

Status min_max_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(detail::describe_min_max("min_max", src, options.mask), out, context);
}

}  // namespace sylvite
