#include "kernel_tables.h"
#include "ops/fold.h"

namespace sylvite {
namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {"min_max_loc",
          {tables::min_max_loc, nullptr, &tables::min_max},
          FoldChannels::only_one,
          6,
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
