#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::count_non_zero = statistic_op("count_non_zero", 1, 1);

namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {ops::count_non_zero.name,
          ops::count_non_zero,
          {kernels::count_non_zero},
          FoldChannels::merged,
          src,
          options.mask};
}

}  // namespace

Result<int64_t> count_non_zero(const ImageView& src, const StatisticsOptions& options,
                               const Context& context) {
  return detail::fold_and(describe(src, options), context, [](const detail::FoldValues& values) {
    return static_cast<int64_t>(values[0]);
  });
}

Status count_non_zero_into(const ImageView& src, const MutableImageView& out,
                           const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
