#include "ops/norm.h"

#include "kernel_tables.h"

namespace sylvite {

detail::Fold detail::describe_norm(const char* op, const ImageView& src, Norm norm,
                                   const std::optional<ImageView>& mask) {
  return norm_fold(op, src, nullptr, norm, mask,
                   {{{tables::abs_max},
                     {tables::abs_sum, &tables::abs_sum_c1},
                     {tables::sqr_sum, &tables::sqr_sum_c1}}});
}

Result<double> norm(const ImageView& src, const NormOptions& options, const Context& context) {
  SYLVITE_TRY(detail::check_norm("norm", options.norm));
  return detail::fold_to_one(detail::describe_norm("norm", src, options.norm, options.mask),
                             context);
}

Status norm_into(const ImageView& src, const MutableImageView& out, const NormOptions& options,
                 const Context& context) {
  SYLVITE_TRY(detail::check_norm("norm", options.norm));
  return detail::fold_into(detail::describe_norm("norm", src, options.norm, options.mask), out,
                           context);
}

}  // namespace sylvite
