#include <sylvite/border.h>
#include <sylvite/remap.h>

#include <vector>

#include "check.h"

namespace sv = sylvite;
using Bytes = std::vector<uint8_t>;

int main() {
  static_assert(sv::BorderValue()[3] == 0 && sv::BorderValue(1, 2).size() == 2);
  static_assert(sv::BorderValue(1, 2, 3)[2] == 3 && sv::BorderValue(1, 2, 3, 4).size() == 4);
  const uint8_t pixels[] = {10, 50};
  const float xs[] = {0.75F, 5}, ys[] = {0, 0}, pairs[] = {0.75F, 0, 5, 0};
  const sv::ImageView src = sv::image(pixels, {2, 1}), xy = sv::image(pairs, {2, 1, 2});
  const sv::ImageView x = sv::image(xs, {2, 1}), y = sv::image(ys, {2, 1});
  Bytes got(2);
  const sv::MutableImageView dst = sv::image(got.data(), {2, 1});
  const sv::Context context;

  sv::RemapOptions options;
  CHECK(options.interpolation == sv::Interpolation::bilinear);
  CHECK(options.border == sv::Border::constant && options.border_value[0] == 0);
  options = {sv::Interpolation::nearest, sv::Border::constant, 7};
  CHECK(sv::remap(src, x, y, dst) && got == Bytes{40, 0});
  CHECK(sv::remap(src, x, y, dst, options, context) && got == Bytes{50, 7});
  CHECK(sv::remap(src, xy, dst) && got == Bytes{40, 0});
  CHECK(sv::remap(src, xy, dst, {sv::Interpolation::floor, sv::Border::replicate}, context));
  CHECK(got == Bytes{10, 50});
  CHECK(sv::remap(src, xy, dst, {sv::Interpolation::nearest, sv::Border::undefined}) &&
        got[0] == 50);

  sv::Remap plan = sv::Remap::plan(src, x, y).value();
  CHECK(plan.run(src, dst) && got == Bytes{40, 0});
  CHECK(plan.output_type() == sv::Type::u8 && plan.output_layout().width == 2);
  plan = sv::Remap::plan(src, x, y, options, context).value();
  CHECK(plan.run(src, dst, context) && got == Bytes{50, 7});
  CHECK(sv::Remap::plan(src, xy).value().run(src, dst) && got == Bytes{40, 0});
  CHECK(sv::Remap::plan(src, xy, options, context).value().run(src, dst) && got == Bytes{50, 7});
  return failures;
}
