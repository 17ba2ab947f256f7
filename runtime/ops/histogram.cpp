#include "ops/histogram_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::histogram = {"histogram",
                                                     kFourTypes,
                                                     4,
                                                     {{{"src"}, {"mask", Input::mask}}},
                                                     {Output::counts, false, {Type::u32}}};

Status histogram(const ImageView& src, const MutableImageView& dst, const HistogramOptions& options,
                 const Context& context) {
  using namespace detail;
  const Argument from{ops::histogram.name, "src", src}, to{from.op, "dst", dst};
  SYLVITE_TRY(check_context(from.op, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_source(ops::histogram, from));
  const Result<Bins> bins = bins_for(from.op, src.type(), options);
  SYLVITE_TRY(bins.status());
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_values(to, bins.value().count * static_cast<int>(src.channels()), Type::u32));
  SYLVITE_TRY(check_same_device(to, from));
  SYLVITE_TRY(check_disjoint(to, from));
  if (options.mask) {
    const Argument mask{from.op, "mask", *options.mask};
    SYLVITE_TRY(check_mask(mask, from));
    SYLVITE_TRY(check_disjoint(to, mask));
  }
  return launch_histogram({from.op, context, src.device()}, src, options.mask, bins.value(),
                          dst.data());
}

}  // namespace sylvite
