#include "kernel_tables.h"
#include "ops/norm.h"

namespace sylvite {
namespace {

detail::Fold describe(const ImageView& src, const ImageView& other, const NormOptions& options) {
  using namespace detail;
  return norm_fold("norm_diff", src, &other, options.norm, options.mask,
                   {{{tables::norm_diff_inf}, {tables::norm_diff_l1}, {tables::norm_diff_l2}}});
}

}  // namespace

Result<double> norm_diff(const ImageView& src, const ImageView& other, const NormOptions& options,
                         const Context& context) {
  SYLVITE_TRY(detail::check_norm("norm_diff", options.norm));
  return detail::fold_to_one(describe(src, other, options), context);
}

Status norm_diff_into(const ImageView& src, const ImageView& other, const MutableImageView& out,
                      const NormOptions& options, const Context& context) {
  SYLVITE_TRY(detail::check_norm("norm_diff", options.norm));
  return detail::fold_into(describe(src, other, options), out, context);
}

}  // namespace sylvite
