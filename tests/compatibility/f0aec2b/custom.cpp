// The kernels that kernels.cmake bakes.
#include <sylvite/custom/bare_filter.h>
#include <sylvite/custom/bare_pool.h>
#include <sylvite/custom/full_filter.h>
#include <sylvite/custom/full_pool.h>

#include <vector>

#include "check.h"

namespace sv = sylvite;

int main() {
  const float reals[] = {1, 2, 3, 4};
  std::vector<float> got(4);
  CHECK(sv::custom::bare_filter(sv::image(reals, {4, 1}), sv::image(got.data(), {4, 1})));
  CHECK(got == std::vector<float>{3, 4.5, 7, 9.5});
  CHECK(sv::custom::bare_pool(sv::tensor(reals, {{1, 1, 2, 2}}),
                              sv::tensor(got.data(), {{1, 1, 1, 1}})));
  CHECK(got[0] == 4);

  const uint8_t bytes[] = {1, 2, 3, 4, 5, 6};
  std::vector<int16_t> shorts(6);
  CHECK(sv::custom::full_filter(sv::image(bytes, {3, 1, 2}), sv::image(shorts.data(), {3, 1, 2}),
                                sv::Context()));
  CHECK(shorts == std::vector<int16_t>{4, 8, -2, -2, -4, -8});
  std::vector<uint8_t> means(4);
  constexpr auto kLast = sv::TensorOrder::channels_last;
  CHECK(sv::custom::full_pool(sv::tensor(bytes, {{1, 2, 1, 1, 3}, kLast}),
                              sv::tensor(means.data(), {{1, 2, 1, 1, 2}, kLast}), sv::Context()));
  CHECK(means == std::vector<uint8_t>{1, 1, 4, 5});
  return failures;
}
