#pragma once

#include <sylvite/sylvite.h>

inline uint8_t chart_value(int x, int y, int channel) {
  if (y < 480) return (7 - x / 240) >> channel & 1 ? 235 : 16;
  if (y < 660) return static_cast<uint8_t>(x * 255 / 1919);
  return (x / 60 + y / 60) % 2 == 0 ? 220 : 35;
}

// Colour bars over a grey ramp and a checkerboard: 1920x1080, three channels of u8.
inline sylvite::Result<sylvite::Image> draw_test_chart() {
  auto chart =
      sylvite::Image::allocate(sylvite::Type::u8, {.width = 1920, .height = 1080, .channels = 3});
  if (!chart) return chart;
  auto* next = static_cast<uint8_t*>(chart.value().view().data());
  for (int y = 0; y < 1080; ++y) {
    for (int x = 0; x < 1920; ++x) {
      for (int channel = 0; channel < 3; ++channel) *next++ = chart_value(x, y, channel);
    }
  }
  return chart;
}
