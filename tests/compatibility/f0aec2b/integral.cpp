#include <sylvite/integral.h>

#include <vector>

#include "check.h"

namespace sv = sylvite;

int main() {
  const uint8_t pixels[] = {3, 4};
  const sv::ImageView src = sv::image(pixels, {2, 1});
  std::vector<int32_t> whole(6, -1);
  std::vector<double> real(6, -1);
  const sv::MutableImageView reals = sv::image(real.data(), {3, 2});
  CHECK(sv::integral(src, sv::image(whole.data(), {3, 2})) &&
        whole == std::vector{0, 0, 0, 0, 3, 7});
  CHECK(sv::sqr_integral(src, reals) && real == std::vector<double>{0, 0, 0, 0, 9, 25});
  CHECK(sv::integral(src, reals, sv::Context()) && real[5] == 7);
  CHECK(sv::sqr_integral(src, reals, sv::Context()) && real[5] == 25);
  return failures;
}
