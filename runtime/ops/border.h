// What remap and convolve share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/failure.h"
#include "ops/descriptor.h"
#include "ops/value_range.h"
#include "sylvite/border.h"
#include "sylvite/view.h"

namespace sylvite::detail {

inline Status check_border(const char* op, Border border, const BorderValue& value,
                           const ImageView& src) {
  SYLVITE_TRY(check_choice(op, "border", border));
  return check_number_count("options.border_value", value.size(), {op, "src", src});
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
