#include "reference/normalize.h"

#include "reference/statistics.h"
#include "reference/stored.h"

namespace sylvite::test::reference {

std::vector<Expected> normalize(const Pixels& src, const Pixels& dst, const Pixels* mask,
                                const NormalizeOptions& options) {
  using Real = long double;
  const bool by_range = options.norm == NormalizeBy::min_max;
  const Statistic needed = std::array{Statistic::norm_inf, Statistic::norm_l1, Statistic::norm_l2,
                                      Statistic::min_max}[static_cast<int>(options.norm)];
  const std::vector<Expected> found = statistic(needed, src, nullptr, mask);
  const Real origin = by_range ? found[0].value : 0;
  const Real range = found.back().value - origin;
  const double low = by_range ? std::min(options.alpha, options.beta) : 0;
  const double high = by_range ? std::max(options.alpha, options.beta) : options.alpha;
  const auto exact = [&](double value) {
    if (std::isnan(value)) return value;
    if (range == 0) return low;
    return by_range && value == found[1].value
               ? high
               : static_cast<double>(low + (value - origin) / range * (Real{high} - low));
  };
  const auto is_selected = [&](int64_t i) {
    return mask == nullptr || (*mask)[i / src.shape().channels] != 0;
  };
  double largest = 0;
  for (int64_t i = 0; i < src.size(); ++i) {
    if (is_selected(i)) largest = std::fmax(largest, std::fabs(exact(src[i])));
  }

  std::vector<Expected> expected;
  for (int64_t i = 0; i < src.size(); ++i) {
    const bool is_end = by_range && (src[i] == found[0].value || src[i] == found[1].value);
    const double error = is_end ? 0 : is_float(dst.type()) ? 1e-6 * largest : 0.5;
    expected.push_back(is_selected(i) ? stored_within(dst.type(), exact(src[i]), error)
                                      : Expected{dst[i]});
  }
  return expected;
}

}  // namespace sylvite::test::reference
