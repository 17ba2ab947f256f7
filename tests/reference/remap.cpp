#include "reference/remap.h"

#include <algorithm>

namespace sylvite::test::reference {
namespace {

Expected tap(const Pixels& src, double x, double y, int channel, const RemapOptions& options) {
  const double column = std::clamp(x, 0.0, static_cast<double>(src.shape().width - 1));
  const double row = std::clamp(y, 0.0, static_cast<double>(src.shape().height - 1));
  if ((column == x && row == y) || options.border == Border::replicate) {
    return {src.at(static_cast<int64_t>(column), static_cast<int64_t>(row), channel)};
  }
  return {options.border_value[channel], 0, options.border == Border::undefined};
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
      blended.tolerance = std::max(blended.tolerance, 1e-6 * std::fabs(one.value));
      blended.is_undefined = blended.is_undefined || one.is_undefined;
      used.push_back(one.value);
    }
  }
  if (std::equal(used.begin() + 1, used.end(), used.begin())) {
    return {used[0], 0, blended.is_undefined};
  }
  if (src.type() != Type::f32) blended.tolerance = src.type() == Type::u8 ? 0.75 : 1;
  return blended;
}

Expected sample(const Pixels& src, double x, double y, int channel, const RemapOptions& options) {
  if (std::isnan(x) || std::isnan(y) || src.size() == 0) return {options.border_value[channel]};
  x = std::clamp(x, -1e10, 1e10);
  y = std::clamp(y, -1e10, 1e10);
  if (options.interpolation == Interpolation::bilinear)
    return bilinear(src, x, y, channel, options);
  if (options.interpolation == Interpolation::floor) {
    return tap(src, std::floor(x), std::floor(y), channel, options);
  }
  return tap(src, std::nearbyint(x), std::nearbyint(y), channel, options);
}

}  // namespace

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
