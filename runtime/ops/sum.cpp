#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::sum = statistic_op("sum", 1);

namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {ops::sum.name,       ops::sum, {kernels::sum, kernels::sum_c1},
          FoldChannels::apart, src,      options.mask};
}

}  // namespace

Result<PerChannel> sum(const ImageView& src, const StatisticsOptions& options,
                       const Context& context) {
  return detail::fold_per_channel(describe(src, options), context);
}

Status sum_into(const ImageView& src, const MutableImageView& out, const StatisticsOptions& options,
                const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
