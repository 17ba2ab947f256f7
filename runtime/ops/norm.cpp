#include "ops/norm.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::norm = norm_op("norm", false);

detail::Fold detail::describe_norm(const char* op, const ImageView& src, Norm norm,
                                   const std::optional<ImageView>& mask) {
  constexpr NormKernels kKernels{{kernels::abs_max, kernels::abs_max_c1},
                                 {kernels::abs_sum, kernels::abs_sum_c1},
                                 {kernels::sqr_sum, kernels::sqr_sum_c1}};
  return {op,  ops::norm, kKernels.of(norm), FoldChannels::merged,
          src, mask,      nullptr,           norm == Norm::l2};
}

Result<double> norm(const ImageView& src, const NormOptions& options, const Context& context) {
  SYLVITE_TRY(detail::check_choice("norm", "norm", options.norm));
  return detail::fold_to_one(detail::describe_norm("norm", src, options.norm, options.mask),
                             context);
}

Status norm_into(const ImageView& src, const MutableImageView& out, const NormOptions& options,
                 const Context& context) {
  SYLVITE_TRY(detail::check_choice("norm", "norm", options.norm));
  return detail::fold_into(detail::describe_norm("norm", src, options.norm, options.mask), out,
                           context);
}

}  // namespace sylvite
