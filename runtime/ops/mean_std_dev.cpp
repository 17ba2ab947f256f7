#include "ops/fold.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::mean_std_dev = statistic_op("mean_std_dev", 2);

namespace {

detail::Fold describe(const ImageView& src, const StatisticsOptions& options) {
  using namespace detail;
  return {ops::mean_std_dev.name,
          ops::mean_std_dev,
          {kernels::mean_std_dev, kernels::mean_std_dev_c1, nullptr, 0, kernels::mean_std_dev_even,
           kernels::mean_std_dev_c3},
          FoldChannels::apart,
          src,
          options.mask};
}

}  // namespace

Result<MeanStdDev> mean_std_dev(const ImageView& src, const StatisticsOptions& options,
                                const Context& context) {
  return detail::fold_and(describe(src, options), context, [&](const detail::FoldValues& values) {
    const auto channels = static_cast<int>(src.channels());
    return MeanStdDev{{values.data(), channels}, {values.data() + channels, channels}};
  });
}

Status mean_std_dev_into(const ImageView& src, const MutableImageView& out,
                         const StatisticsOptions& options, const Context& context) {
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
