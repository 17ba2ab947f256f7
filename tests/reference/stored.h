#pragma once

#include <algorithm>
#include <cmath>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

inline double stored_as(Type type, double value) {
  if (type == Type::f64) return value;
  if (type == Type::f32) return static_cast<float>(value);
  if (type == Type::f16) return Pixels::row_of(type, {value})[0];
  return std::isnan(value) ? 0 : std::clamp(std::nearbyint(value), lowest(type), highest(type));
}

// How far a filter's real result may be out, as a share of the sum of its terms' magnitudes.
inline double filter_error(Type result) {
  return result == Type::f64 ? 1e-12 : 1e-5;
}

// Whatever storing a value within `error` of this one may give.
inline Expected stored_within(Type type, double value, double error) {
  const double nearest = stored_as(type, value);
  if (!std::isfinite(value) || !std::isfinite(nearest)) return {nearest};
  return {nearest, std::max(stored_as(type, value + error) - nearest,
                            nearest - stored_as(type, value - error))};
}

}  // namespace sylvite::test::reference
