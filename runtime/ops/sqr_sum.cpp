#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::sqr_sum = statistic_op("sqr_sum", 1);

namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {ops::sqr_sum.name,   ops::sqr_sum, {kernels::sqr_sum, kernels::sqr_sum_c1},
          FoldChannels::apart, src,          options.mask};
}

}  // namespace

Result<PerChannel> sqr_sum(const ImageView& src, const StatisticsOptions& options,
                           const Context& context) {
  return detail::fold_per_channel(describe(src, options), context);
}

Status sqr_sum_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
