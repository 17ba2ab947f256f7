#include "generators/ops/statistics.h"

#include "generators/ops/moments.h"
#include "generators/ops/terms.h"

namespace sylvite::gen {

Statistic sum(const Image& src, const Image& mask) {
  return fold(make_sum, src, mask);
}

Statistic abs_sum(const Image& src, const Image& mask) {
  return sum(magnitude(src), mask);
}

Statistic sqr_sum(const Image& src, const Image& mask) {
  return fold(make_sum_of_squares, src, mask);
}

// Sums of 16-bit values and of their squares are exact. Wider types need a pivot, or would cancel.
Statistic mean_std_dev(const Image& src, const Image& mask) {
  return fold(src.type().bits() <= 16 ? make_exact_moments : make_pivoted_moments, src, mask);
}

Statistic norm(const Image& src, Norm kind, const Image& mask) {
  if (kind == Norm::inf) return over_all_channels(fold(make_peak, magnitude(src), mask));
  if (kind == Norm::l1) return over_all_channels(abs_sum(src, mask));
  return square_root(over_all_channels(sqr_sum(src, mask)));
}

Statistic norm_diff(const Image& src, const Image& other, Norm kind, const Image& mask) {
  return norm(difference(src, other), kind, mask);
}

Statistic min_max(const Image& src, const Image& mask) {
  return over_all_channels(fold(make_extremes, src, mask));
}

Statistic min_max_loc(const Image& src, const Image& mask) {
  return over_all_channels(fold(make_located_extremes, src, mask));
}

Statistic count_non_zero(const Image& src, const Image& mask) {
  return over_all_channels(sum(non_zero(src), mask));
}

}  // namespace sylvite::gen
