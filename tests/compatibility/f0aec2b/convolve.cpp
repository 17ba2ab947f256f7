#include <sylvite/convolve.h>

#include <vector>

#include "check.h"

namespace sv = sylvite;
using Shorts = std::vector<int16_t>;

int main() {
  const uint8_t pixels[] = {1, 2, 8};
  const int16_t slope[] = {1, 0, -1};
  const sv::ImageView src = sv::image(pixels, {3, 1}), taps = sv::image(slope, {3, 1});
  Shorts got(3);
  const sv::MutableImageView dst = sv::image(got.data(), {3, 1});
  const sv::Context context;

  sv::ConvolveOptions options;
  CHECK(options.scale == 1 && options.rounding == sv::Rounding::toward_zero);
  CHECK(options.border == sv::Border::reflect101 && options.border_value[0] == 0);
  CHECK(sv::convolve(src, taps, dst) && got == Shorts{0, -7, 0});
  CHECK(sv::convolve(src, taps, dst, {2}) && got == Shorts{0, -3, 0});
  options = {2, sv::Rounding::nearest_even, sv::Border::constant, 10};
  CHECK(sv::convolve(src, taps, dst, options, context) && got == Shorts{4, -4, -4});
  CHECK(sv::convolve(src, taps, dst, {1, sv::Rounding::toward_zero, sv::Border::replicate}));
  CHECK(got == Shorts{-1, -7, -6});
  CHECK(sv::convolve(src, taps, dst, {1, sv::Rounding::toward_zero, sv::Border::undefined}));
  CHECK(got[1] == -7);

  sv::Convolve plan = sv::Convolve::plan(src, taps, sv::Type::s16).value();
  CHECK(plan.run(src, dst) && got == Shorts{0, -7, 0});
  plan = sv::Convolve::plan(src, taps, sv::Type::s16, options, context).value();
  CHECK(plan.run(src, dst, context) && got == Shorts{4, -4, -4});
  CHECK(plan.output_type() == sv::Type::s16 && plan.output_layout().width == 3);
  CHECK(plan.valid_region().x == 1 && plan.valid_region().width == 1);
  return failures;
}
