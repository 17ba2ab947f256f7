#include "ops/norm.h"

#include "kernel_tables.h"

namespace sylvite {
namespace {

detail::Fold describe(const ImageView& src, const NormOptions& options) {
  using namespace detail;
  return norm_fold("norm", src, nullptr, options,
                   {{{tables::abs_max},
                     {tables::abs_sum, &tables::abs_sum_c1},
                     {tables::sqr_sum, &tables::sqr_sum_c1}}});
}

}  // namespace

Result<double> norm(const ImageView& src, const NormOptions& options, const Context& context) {
  SYLVITE_TRY(detail::check_norm("norm", options.norm));
  return detail::fold_to_one(describe(src, options), context);
}

Status norm_into(const ImageView& src, const MutableImageView& out, const NormOptions& options,
                 const Context& context) {
  SYLVITE_TRY(detail::check_norm("norm", options.norm));
  return detail::fold_into(describe(src, options), out, context);
}

}  // namespace sylvite
