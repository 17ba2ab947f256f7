#include <sylvite/normalize.h>

#include <cmath>

#include "check.h"

namespace sv = sylvite;

int main() {
  const uint8_t pixels[] = {3, 4}, second[] = {0, 1};
  const sv::ImageView src = sv::image(pixels, {2, 1});
  float got[2] = {};
  const sv::MutableImageView dst = sv::image(got, {2, 1});
  const auto is = [&](float a, float b) { return std::hypot(got[0] - a, got[1] - b) < 1e-4F; };
  CHECK(sv::normalize(src, dst) && is(0.6F, 0.8F));
  CHECK(sv::normalize(src, dst, {sv::NormalizeBy::inf, 8}) && is(6, 8));
  CHECK(sv::normalize(src, dst, {sv::NormalizeBy::l1, 21}, sv::Context()) && is(9, 12));
  CHECK(sv::normalize(src, dst, {sv::NormalizeBy::min_max, 20, 10, std::nullopt}) && is(10, 20));
  sv::NormalizeOptions options;
  options.mask = sv::image(second, {2, 1});
  CHECK(options.norm == sv::NormalizeBy::l2 && options.alpha == 1 && options.beta == 0);
  CHECK(sv::normalize(src, dst, options) && is(10, 1));
  return failures;
}
