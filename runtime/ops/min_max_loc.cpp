#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::min_max_loc = statistic_op("min_max_loc", 6, 1);

namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {ops::min_max_loc.name,
          ops::min_max_loc,
          {kernels::min_max_loc, nullptr, kernels::locate_by_chunks},
          FoldChannels::merged,
          src,
          options.mask};
}

}  // namespace

Result<MinMaxLoc> min_max_loc(const ImageView& src, const StatisticsOptions& options,
                              const Context& context) {
  return detail::fold_and(describe(src, options), context, [](const detail::FoldValues& values) {
    const auto at = [&](int i) {
      return Point{static_cast<int64_t>(values[i]), static_cast<int64_t>(values[i + 1])};
    };
    return MinMaxLoc{values[0], values[1], at(2), at(4)};
  });
}

Status min_max_loc_into(const ImageView& src, const MutableImageView& out,
                        const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
