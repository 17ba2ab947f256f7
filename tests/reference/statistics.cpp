#include "reference/statistics.h"

#include <algorithm>
#include <cmath>

namespace sylvite::test::reference {
namespace {

// At least 64 bits of mantissa, so every integer sum that must be exact is.
using Real = long double;
using Terms = std::vector<Real>;

Real pairwise_sum(const Real* terms, size_t count) {
  if (count > 8) {
    return pairwise_sum(terms, count / 2) + pairwise_sum(terms + count / 2, count - count / 2);
  }
  Real sum = 0;
  for (size_t i = 0; i < count; ++i) sum += terms[i];
  return sum;
}

template <class Map>
Real sum_of(Terms terms, Map map) {
  for (Real& term : terms) term = map(term);
  return pairwise_sum(terms.data(), terms.size());
}

Real same(Real value) {
  return value;
}
Real magnitude(Real value) {
  return std::fabs(value);
}
Real square(Real value) {
  return value * value;
}

double sum_tolerance(Type type, bool squares) {
  if (type == Type::f32) return 1e-6;
  return type == Type::f64 || (type == Type::s32 && squares) ? 1e-12 : 0;
}

Expected expected_sum(const Terms& terms, Type type, Real (*map)(Real)) {
  const double tolerance = sum_tolerance(type, map == square);
  const Real sum = sum_of(terms, map);
  const Real scale = map == same && tolerance > 0 ? sum_of(terms, magnitude) : std::fabs(sum);
  return {static_cast<double>(sum), tolerance * static_cast<double>(scale)};
}

Expected expected_l2(const Terms& terms, Type type) {
  const double root = std::sqrt(static_cast<double>(sum_of(terms, square)));
  return {root, root * sum_tolerance(type, true) / 2};
}

Expected expected_peak(const Terms& terms, Type type) {
  Real peak = 0;
  for (const Real term : terms) {
    if (std::isnan(term)) return {NAN};
    peak = std::max(peak, std::fabs(term));
  }
  // A difference of doubles is rounded once there, and twice here.
  return {static_cast<double>(peak), is_float(type) ? static_cast<double>(peak) * 3e-16 : 0};
}

std::vector<Expected> expected_extremes(const Pixels& src, const Pixels* mask) {
  const int channels = src.shape().channels;
  int64_t least = -1;
  int64_t greatest = -1;
  for (int64_t i = 0; i < src.size(); ++i) {
    if ((mask != nullptr && (*mask)[i / channels] == 0) || std::isnan(src[i])) continue;
    if (least < 0 || src[i] < src[least]) least = i;
    if (greatest < 0 || src[i] > src[greatest]) greatest = i;
  }
  if (least < 0) return {{0}, {0}, {-1}, {-1}, {-1}, {-1}};
  std::vector<Expected> found = {{src[least]}, {src[greatest]}};
  for (const int64_t index : {least, greatest}) {
    const int64_t y = index / src.shape().width;
    found.push_back({static_cast<double>(index % src.shape().width)});
    found.push_back({static_cast<double>(y)});
  }
  return found;
}

std::vector<Expected> expected_moments(const std::vector<Terms>& channels, Type type) {
  std::vector<Expected> means;
  std::vector<Expected> deviations;
  for (const Terms& terms : channels) {
    const auto count = static_cast<Real>(std::max<size_t>(terms.size(), 1));
    const Real mean = sum_of(terms, same) / count;
    const Real scale = sum_of(terms, magnitude) / count;
    means.push_back({static_cast<double>(mean),
                     static_cast<double>(scale) * (type == Type::f32 ? 1e-6 : 1e-12)});
    // The second term takes out what rounding the mean put in.
    const Real drift = sum_of(terms, [&](Real term) { return term - mean; }) / count;
    const Real spread = sum_of(terms, [&](Real term) { return square(term - mean - drift); });
    const auto deviation = static_cast<double>(std::sqrt(spread / count));
    deviations.push_back({deviation, deviation * (type == Type::f32 ? 1e-6 : 1e-11)});
  }
  means.insert(means.end(), deviations.begin(), deviations.end());
  return means;
}

std::vector<Terms> selected_by_channel(const Pixels& src, const Pixels* other, const Pixels* mask) {
  const int channels = src.shape().channels;
  std::vector<Terms> terms(channels);
  for (int64_t i = 0, size = src.size(); i < size; ++i) {
    if (mask != nullptr && (*mask)[i / channels] == 0) continue;
    terms[i % channels].push_back(other != nullptr ? Real{src[i]} - (*other)[i] : src[i]);
  }
  return terms;
}

}  // namespace

std::vector<Expected> statistic(Statistic statistic, const Pixels& src, const Pixels* other,
                                const Pixels* mask) {
  if (statistic == Statistic::min_max || statistic == Statistic::min_max_loc) {
    std::vector<Expected> found = expected_extremes(src, mask);
    found.resize(value_count(statistic, 1));
    return found;
  }
  const Type type = src.type();
  const auto channels = selected_by_channel(src, takes_other(statistic) ? other : nullptr, mask);
  const auto per_channel = [&](Real (*map)(Real)) {
    std::vector<Expected> sums;
    sums.reserve(channels.size());
    for (const Terms& terms : channels) sums.push_back(expected_sum(terms, type, map));
    return sums;
  };
  const auto all = [&] {
    Terms joined;
    for (const Terms& terms : channels) joined.insert(joined.end(), terms.begin(), terms.end());
    return joined;
  };
  switch (statistic) {
    case Statistic::sum: return per_channel(same);
    case Statistic::abs_sum: return per_channel(magnitude);
    case Statistic::sqr_sum: return per_channel(square);
    case Statistic::norm_inf:
    case Statistic::norm_diff_inf: return {expected_peak(all(), type)};
    case Statistic::norm_l1:
    case Statistic::norm_diff_l1: return {expected_sum(all(), type, magnitude)};
    case Statistic::norm_l2:
    case Statistic::norm_diff_l2: return {expected_l2(all(), type)};
    case Statistic::count_non_zero:
      return {{static_cast<double>(sum_of(all(), [](Real term) { return term != 0 ? 1 : 0; }))}};
    default: return expected_moments(channels, type);
  }
}

}  // namespace sylvite::test::reference
