#include "reference/remap.h"

#include <algorithm>

#include "reference/resize.h"
#include "reference/stored.h"

namespace sylvite::test::reference {
namespace {

bool repeats(Border border) {
  return border == Border::reflect101 || border == Border::reflect || border == Border::wrap;
}

double brought_inside(double index, int64_t extent, Border border) {
  const auto size = static_cast<double>(extent);
  if (!repeats(border)) return std::clamp(index, 0.0, size - 1);
  const double period = border == Border::wrap      ? size
                        : border == Border::reflect ? 2 * size
                                                    : std::max(2 * size - 2, 1.0);
  const double phase = index - period * std::floor(index / period);
  return phase < size ? phase : border == Border::reflect ? period - 1 - phase : period - phase;
}

Expected tap(const Pixels& src, double x, double y, int channel, const RemapOptions& options) {
  const double column = brought_inside(x, src.shape().width, options.border);
  const double row = brought_inside(y, src.shape().height, options.border);
  if ((column == x && row == y) || options.border == Border::replicate || repeats(options.border)) {
    return {src.at(static_cast<int64_t>(column), static_cast<int64_t>(row), channel)};
  }
  return {options.border_value[channel], 0, options.border == Border::undefined};
}

// Of a real result, as a share of the largest tap. Positions are held to 2^-32.
double blend_error(const Pixels& src) {
  return src.type() == Type::f64 ? 1e-9 : 1e-6;
}

Expected bicubic(const Pixels& src, double x, double y, int channel, const RemapOptions& options) {
  double sum = 0, largest = 0;
  bool is_undefined = false;
  for (const int dy : {-1, 0, 1, 2}) {
    for (const int dx : {-1, 0, 1, 2}) {
      const double column = std::floor(x) + dx, row = std::floor(y) + dy;
      const Expected one = tap(src, column, row, channel, options);
      sum += keys_cubic(x - column, -0.75) * keys_cubic(y - row, -0.75) * one.value;
      largest = std::max(largest, std::fabs(one.value));
      is_undefined = is_undefined || one.is_undefined;
    }
  }
  return {stored_as(src.type(), sum), is_float(src.type()) ? 2 * blend_error(src) * largest : 1,
          is_undefined};
}

Expected bilinear(const Pixels& src, double x, double y, int channel, const RemapOptions& options) {
  const double across = x - std::floor(x);
  const double down = y - std::floor(y);
  Expected blended;
  std::vector<double> used;
  for (const int dy : {0, 1}) {
    for (const int dx : {0, 1}) {
      const double weight = (dx == 1 ? across : 1 - across) * (dy == 1 ? down : 1 - down);
      if (weight == 0) continue;
      const Expected one = tap(src, std::floor(x) + dx, std::floor(y) + dy, channel, options);
      blended.value += weight * one.value;
      blended.tolerance = std::max(blended.tolerance, blend_error(src) * std::fabs(one.value));
      blended.is_undefined = blended.is_undefined || one.is_undefined;
      used.push_back(one.value);
    }
  }
  if (std::equal(used.begin() + 1, used.end(), used.begin())) {
    return {used[0], 0, blended.is_undefined};
  }
  if (!is_float(src.type())) blended.tolerance = src.type() == Type::u8 ? 0.75 : 1;
  return blended;
}

}  // namespace

Expected sample(const Pixels& src, double x, double y, int channel, const RemapOptions& options) {
  constexpr double kFar = 0x1p40;
  const bool is_lost = repeats(options.border) && std::max(std::fabs(x), std::fabs(y)) > kFar;
  if (std::isnan(x) || std::isnan(y) || is_lost || src.size() == 0)
    return {options.border_value[channel]};
  x = std::clamp(x, -kFar, kFar);
  y = std::clamp(y, -kFar, kFar);
  if (options.interpolation == Interpolation::bicubic) return bicubic(src, x, y, channel, options);
  if (options.interpolation == Interpolation::bilinear)
    return bilinear(src, x, y, channel, options);
  if (options.interpolation == Interpolation::floor) {
    return tap(src, std::floor(x), std::floor(y), channel, options);
  }
  return tap(src, std::nearbyint(x), std::nearbyint(y), channel, options);
}

std::vector<Expected> remap(const Pixels& src, const Pixels& map_x, const Pixels& map_y,
                            const RemapOptions& options) {
  std::vector<Expected> expected;
  for (int64_t i = 0; i < map_x.size(); ++i) {
    for (int channel = 0; channel < src.shape().channels; ++channel) {
      expected.push_back(sample(src, map_x[i], map_y[i], channel, options));
    }
  }
  return expected;
}

}  // namespace sylvite::test::reference
