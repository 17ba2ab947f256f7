#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::abs_sum = statistic_op("abs_sum", 1);

namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {ops::abs_sum.name,   ops::abs_sum, {kernels::abs_sum, kernels::abs_sum_c1},
          FoldChannels::apart, src,          options.mask};
}

}  // namespace

Result<PerChannel> abs_sum(const ImageView& src, const StatisticsOptions& options,
                           const Context& context) {
  return detail::fold_per_channel(describe(src, options), context);
}

Status abs_sum_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
