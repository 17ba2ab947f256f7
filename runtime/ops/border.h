// What the ops that take a border share.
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

// A number as `type`, which is not f16, stores it.
inline double stored_as(Type type, double number) {
  if (type == Type::f32) return static_cast<float>(number);
  if (type == Type::f64 || number == 0) return number;
  if (std::isnan(number)) return 0;
  const auto [least, most] = range_of(type);
  number = std::clamp(number, static_cast<double>(least), static_cast<double>(most));
  return number - std::remainder(number, 1.0);
}

// The same for each channel. An f32 holds any value of the four types exactly.
template <class Real = float>
std::array<Real, 4> stored_as(Type type, const Numbers& value) {
  std::array<Real, 4> stored = {};
  for (int channel = 0; channel < 4; ++channel)
    stored[channel] = static_cast<Real>(stored_as(type, value[channel]));
  return stored;
}

}  // namespace sylvite::detail
