#include "ops/separable_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::convolve_separable =
    filter_op("convolve_separable", kWeightedResults,
              {{{"src"}, {"row_taps", Input::line_of_taps}, {"column_taps", Input::line_of_taps}}});

Status convolve_separable(const ImageView& src, const ImageView& row_taps,
                          const ImageView& column_taps, const MutableImageView& dst,
                          const ConvolveSeparableOptions& options, const Context& context) {
  using namespace detail;
  const OpDescriptor& op = ops::convolve_separable;
  const Argument across{op.name, "row_taps", row_taps}, down{op.name, "column_taps", column_taps},
      to{op.name, "dst", dst};
  SYLVITE_TRY(check_filter(op, src, dst, context, options.border, options.border_value));
  SeparableTaps taps;
  SYLVITE_TRY(given_taps(across, down, src.type(), dst.type(), taps));
  SYLVITE_TRY(check_disjoint(to, across));
  SYLVITE_TRY(check_disjoint(to, down));
  return run_separable(op.name, taps, options.border, options.border_value, src, dst, context);
}

}  // namespace sylvite
