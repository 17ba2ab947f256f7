#include "ops/scan.h"
#include "sylvite/integral.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::sqr_integral = {
    "sqr_integral", kScannedTypes, 1, {{{"src"}}}, {Output::one_larger, false, {Type::f64}}};

Status sqr_integral(const ImageView& src, const MutableImageView& dst, const Context& context) {
  return detail::run_integral(detail::ops::sqr_integral, true, src, dst, context);
}

}  // namespace sylvite
