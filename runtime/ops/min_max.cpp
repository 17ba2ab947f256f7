#include "kernel_tables.h"
#include "ops/fold.h"

namespace sylvite {
namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {"min_max", {tables::min_max}, FoldChannels::merged, 2, src, options.mask, nullptr, false,
          true};
}

}  // namespace

Result<MinMax> min_max(const ImageView& src, const StatisticsOptions& options,
                       const Context& context) {
  return detail::fold_and(describe(src, options), context, [](const detail::FoldValues& values) {
    return MinMax{values[0], values[1]};
  });
}

Status min_max_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
