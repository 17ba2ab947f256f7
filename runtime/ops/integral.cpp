#include "sylvite/integral.h"

#include "ops/scan.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::integral = {
    "integral",
    kScannedTypes,
    1,
    {{{"src"}}},
    {Output::one_larger, false, {Type::f64}, {Type::u32, Type::s32}}};

Status integral(const ImageView& src, const MutableImageView& dst, const Context& context) {
  return detail::run_integral(detail::ops::integral, false, src, dst, context);
}

}  // namespace sylvite
