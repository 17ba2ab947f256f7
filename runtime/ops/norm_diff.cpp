#include "ops/norm.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::norm_diff = norm_op("norm_diff", true);

namespace {

detail::Fold describe(const ImageView& src, const ImageView& other, const NormOptions& options) {
  using namespace detail;
  constexpr NormKernels kKernels{{kernels::norm_diff_inf, kernels::norm_diff_inf_c1},
                                 {kernels::norm_diff_l1, kernels::norm_diff_l1_c1},
                                 {kernels::norm_diff_l2, kernels::norm_diff_l2_c1}};
  return {ops::norm_diff.name, ops::norm_diff, kKernels.of(options.norm), FoldChannels::merged, src,
          options.mask,        &other};
}

}  // namespace

Result<double> norm_diff(const ImageView& src, const ImageView& other, const NormOptions& options,
                         const Context& context) {
  SYLVITE_TRY(detail::check_choice("norm_diff", "norm", options.norm));
  return detail::fold_to_one(describe(src, other, options), context);
}

Status norm_diff_into(const ImageView& src, const ImageView& other, const MutableImageView& out,
                      const NormOptions& options, const Context& context) {
  SYLVITE_TRY(detail::check_choice("norm_diff", "norm", options.norm));
  return detail::fold_into(describe(src, other, options), out, context);
}

}  // namespace sylvite
