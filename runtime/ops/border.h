// What remap and convolve share.
#pragma once

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>

#include "core/failure.h"
#include "ops/value_range.h"
#include "sylvite/border.h"
#include "sylvite/view.h"

namespace sylvite::detail {

inline Status check_border(const char* op, Border border, const BorderValue& value,
                           const ImageView& src) {
  if (border < Border::constant || border > Border::undefined) {
    return failure(StatusCode::invalid_argument, "%s: options.border is not a Border", op);
  }
  if (value.size() == 1 || value.size() == src.channels()) return {};
  return failure(StatusCode::invalid_argument,
                 "%s: options.border_value has %d numbers, but src has %" PRId64 " channels", op,
                 value.size(), src.channels());
}

// Each channel's value as `type` stores it. An f32 holds any of those exactly.
inline std::array<float, 4> stored_as(Type type, const BorderValue& value) {
  std::array<float, 4> stored = {};
  for (int channel = 0; channel < 4; ++channel) {
    double number = value[channel];
    if (type != Type::f32 && number != 0) {
      const auto [least, most] = range_of(type);
      number = std::isnan(number)
                   ? 0
                   : std::clamp(number, static_cast<double>(least), static_cast<double>(most));
      number -= std::remainder(number, 1.0);
    }
    stored[channel] = static_cast<float>(number);
  }
  return stored;
}

}  // namespace sylvite::detail
