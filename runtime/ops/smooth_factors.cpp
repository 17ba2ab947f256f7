#include "ops/smooth_factors.h"

#include <algorithm>
#include <numeric>

namespace sylvite::detail {
namespace {

constexpr int64_t kMostTotal = 255, kMostScale = 32765;

// `gain` times some taps that have no common divisor.
struct Factor {
  Factor(const int16_t* first, int count) : taps(first), length(count) {
    for (int i = 0; i < length; ++i) divisor = std::gcd<int>(divisor, taps[i]);
    for (int i = 0; i < length; ++i) lowest_total += taps[i] / divisor;
  }

  bool is_smooth() const {
    return length % 2 == 1 && *std::min_element(taps, taps + length) >= 0 &&
           std::equal(taps, taps + length, std::reverse_iterator(taps + length));
  }
  int64_t total() const { return lowest_total * gain; }
  void write(double* to) const {
    for (int i = 0; i < length; ++i) {
      const int lowest = taps[i] / divisor;
      to[i] = static_cast<double>(lowest * gain);
    }
  }

  const int16_t* taps;
  int length;
  int divisor = 0;
  int64_t lowest_total = 0, gain = 1;
};

}  // namespace

bool find_smooth_factors(const PreparedTaps& taps, SeparableTaps& factors) {
  if (!taps.is_separable || taps.sums.total > taps.scale) return false;
  Factor down(&taps.tables.factors[1], taps.height);
  Factor across(&taps.tables.factors[kTapsStride + 1], taps.width);
  if (!down.is_smooth() || !across.is_smooth()) return false;
  const auto lesser = [&]() -> Factor& { return down.total() < across.total() ? down : across; };
  const int divisor = down.divisor * across.divisor, common = std::gcd(divisor, taps.scale);
  int64_t scale = taps.scale / common;
  lesser().gain = divisor / common;
  // A larger scale gives the rough quotient more bits.
  for (; 2 * scale <= kMostScale && 2 * lesser().total() <= kMostTotal; scale *= 2)
    lesser().gain *= 2;
  const int64_t most_total = std::max(down.total(), across.total());
  if (most_total > kMostTotal || scale > kMostScale || scale <= 256) return false;

  // In the rough quotient's last places: a product is rounded down by under 1, and its tap by under
  // a 256th of the other factor's total. All else errs by under 1.25, with the bias.
  const int rough_bits = 63 - __builtin_clzll(scale - 1) - 8;
  const int64_t products = std::max(taps.width, taps.height) / 2 + 1;
  if (products * (256 + most_total) + 320 > 256 << rough_bits) return false;

  factors.rows = WindowSide::centred(taps.height);
  factors.columns = WindowSide::centred(taps.width);
  down.write(factors.down.data());
  across.write(factors.across.data());
  factors.form = TapsForm::smooth24;
  const int64_t multiplier = ((int64_t{1} << (24 + rough_bits)) + scale / 2) / scale;
  factors.division = {static_cast<int>(scale), static_cast<int>(multiplier), taps.nearest ? 1 : 0};
  return true;
}

}  // namespace sylvite::detail
