#include <algorithm>

#include "core/failure.h"
#include "descriptors.h"
#include "ops/filter_call.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::laplacian = filter_op("laplacian", kWeightedResults);

Status laplacian(const ImageView& src, const MutableImageView& dst, const LaplacianOptions& options,
                 const Context& context) {
  using namespace detail;
  SYLVITE_TRY(
      check_filter(ops::laplacian, src, dst, context, options.border, options.border_value));
  SquareTaps square;
  SYLVITE_TRY(laplacian_taps(ops::laplacian.name, options.size, square));
  const auto by_taps_of = [&](auto zero) {
    std::array<decltype(zero), 49> own;
    std::transform(square.taps.begin(), square.taps.end(), own.begin(),
                   [](double tap) { return static_cast<decltype(zero)>(tap); });
    return convolve(src, image(own.data(), {square.side, square.side}), dst,
                    {1, Rounding::nearest_even, options.border, options.border_value}, context);
  };
  return is_f32_or_f64(src.type()) ? by_taps_of(0.0F) : by_taps_of(int16_t{0});
}

}  // namespace sylvite
