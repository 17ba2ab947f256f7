#include "reference/resize.h"

#include "reference/stored.h"

namespace sylvite::test::reference {
namespace {

using Taps = std::vector<std::pair<int64_t, double>>;

double sinc(double x) {
  return x == 0 ? 1 : std::sin(M_PI * x) / (M_PI * x);
}

// The pixels that output i takes, and their weights.
Taps taps_of(int64_t i, int64_t from, int64_t to, const ResizeOptions& options) {
  const Interpolation method = options.interpolation;
  if (method == Interpolation::floor) return {{i * from / to, 1}};
  if (method == Interpolation::nearest || from == to) return {{(2 * i + 1) * from / (2 * to), 1}};
  const double ratio = static_cast<double>(from) / static_cast<double>(to);
  const double centre = (static_cast<double>(i) + 0.5) * ratio - 0.5;
  const bool widens = options.antialias || method >= Interpolation::lanczos;
  const double stretch = widens ? std::max(ratio, 1.0) : 1;
  const auto reach = static_cast<int64_t>(3 * stretch) + 2;
  Taps taps;
  double total = 0;
  for (int64_t j = std::llround(centre) - reach; j <= std::llround(centre) + reach; ++j) {
    const double distance = static_cast<double>(j) - centre, x = std::fabs(distance) / stretch;
    double weight = std::max(1 - x, 0.0);
    if (method == Interpolation::bicubic) weight = keys_cubic(x, widens ? -0.5 : -0.75);
    if (method == Interpolation::lanczos) weight = x < 3 ? sinc(x) * sinc(x / 3) : 0;
    if (method == Interpolation::area)
      weight =
          std::max(std::min(distance + 0.5, ratio / 2) - std::max(distance - 0.5, -ratio / 2), 0.0);
    if (weight == 0 || (widens && (j < 0 || j >= from))) continue;
    taps.emplace_back(std::clamp<int64_t>(j, 0, from - 1), weight);
    total += weight;
  }
  for (auto& tap : taps) tap.second /= total;
  return taps;
}

// With `as_magnitudes`, it sums the terms' magnitudes instead.
Pixels pass(const Pixels& src, Type clipped_to, bool is_across, int64_t to,
            const ResizeOptions& options, bool as_magnitudes) {
  Shape shape = src.shape();
  const int64_t from = std::exchange(is_across ? shape.width : shape.height, to);
  std::vector<Taps> taps(to);
  for (int64_t i = 0; i < to; ++i) taps[i] = taps_of(i, from, to, options);
  return Pixels::from(Type::f64, shape, [&](int64_t i) {
    const int64_t x = i / shape.channels % shape.width, y = i / shape.channels / shape.width;
    double sum = 0;
    for (const auto& [j, weight] : taps[is_across ? x : y]) {
      const double term = weight * src.at(is_across ? j : x, is_across ? y : j,
                                          static_cast<int>(i % shape.channels));
      sum += as_magnitudes ? std::fabs(term) : term;
    }
    return is_float(clipped_to) ? sum : std::clamp(sum, lowest(clipped_to), highest(clipped_to));
  });
}

Pixels both_passes(const Pixels& src, Shape size, const ResizeOptions& options, bool across_first,
                   bool as_magnitudes) {
  const auto along = [&](const Pixels& pixels, bool is_across) {
    return pass(pixels, src.type(), is_across, is_across ? size.width : size.height, options,
                as_magnitudes);
  };
  return along(along(src, across_first), !across_first);
}

}  // namespace

double keys_cubic(double distance, double a) {
  const double x = std::fabs(distance);
  if (x < 1) return (a + 2) * x * x * x - (a + 3) * x * x + 1;
  return x < 2 ? a * (x * x * x - 5 * x * x + 8 * x - 4) : 0;
}

Pixels resampled(const Pixels& src, Shape size, const ResizeOptions& options, bool across_first) {
  return both_passes(src, size, options, across_first, false);
}

std::vector<Expected> resize(const Pixels& src, Shape size, const ResizeOptions& options) {
  const bool across_first = size.height > src.shape().height;
  const Pixels values = resampled(src, size, options, across_first);
  const Pixels magnitudes =
      is_float(src.type()) ? both_passes(src, size, options, across_first, true) : Pixels();
  std::vector<Expected> expected;
  for (int64_t i = 0; i < values.size(); ++i) {
    // An f64 puts a weight that should be 0 slightly to one side of it.
    const double error = is_float(src.type()) ? 1e-5 * magnitudes[i] + 1e-7 : 1;
    expected.push_back({stored_as(src.type(), values[i]),
                        options.interpolation <= Interpolation::floor ? 0 : error});
  }
  return expected;
}

}  // namespace sylvite::test::reference
