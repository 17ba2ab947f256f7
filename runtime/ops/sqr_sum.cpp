#include "kernel_tables.h"
#include "ops/fold.h"

namespace sylvite {
namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {"sqr_sum",   {tables::sqr_sum, &tables::sqr_sum_c1}, FoldChannels::apart, 1, src,
          options.mask};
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
