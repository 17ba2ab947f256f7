#include "kernel_tables.h"
#include "ops/fold.h"

namespace sylvite {

detail::Fold detail::describe_min_max(const char* op, const ImageView& src,
                                      const std::optional<ImageView>& mask) {
  return {op, {tables::min_max}, FoldChannels::merged, 2, src, mask, nullptr, false, true};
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
