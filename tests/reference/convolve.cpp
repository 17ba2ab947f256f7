#include "reference/convolve.h"

#include <algorithm>

#include "reference/border.h"
#include "reference/stored.h"

namespace sylvite::test::reference {
namespace {

// An integer sum is exact in a double, and so is a tie in its quotient.
double stored(double sum, Type result, const ConvolveOptions& options) {
  const double quotient = sum / static_cast<double>(options.scale);
  if (is_float(result)) return quotient;
  const bool nearest = options.rounding == Rounding::nearest_even;
  return std::clamp(nearest ? std::nearbyint(quotient) : std::trunc(quotient), lowest(result),
                    highest(result));
}

struct Reals {
  explicit Reals(const Pixels& pixels) : shape(pixels.shape()), values(pixels.values()) {}
  double at(int64_t x, int64_t y, int channel = 0) const {
    return values[(y * shape.width + x) * shape.channels + channel];
  }

  Shape shape;
  std::vector<double> values;
};

Expected at(const Reals& src, const Reals& taps, int64_t x, int64_t y, int channel, Type result,
            const ConvolveOptions& options) {
  double sum = 0;
  double magnitude = 0;
  bool any_outside = false;
  for (int64_t j = 0; j < taps.shape.height; ++j) {
    for (int64_t i = 0; i < taps.shape.width; ++i) {
      const int64_t wanted_x = x + i - taps.shape.width / 2;
      const int64_t wanted_y = y + j - taps.shape.height / 2;
      const int64_t column = bordered(wanted_x, src.shape.width, options.border);
      const int64_t row = bordered(wanted_y, src.shape.height, options.border);
      const bool outside = column != wanted_x || row != wanted_y;
      const double term = taps.at(i, j) * (outside && options.border == Border::constant
                                               ? options.border_value[channel]
                                               : src.at(column, row, channel));
      sum += term;
      magnitude += std::fabs(term);
      any_outside = any_outside || outside;
    }
  }
  return {stored(sum, result, options),
          is_float(result) ? filter_error(result) * stored(magnitude, result, options) : 0,
          any_outside && options.border == Border::undefined};
}

}  // namespace

std::vector<Expected> convolve(const Pixels& src, const Pixels& taps, Type result,
                               const ConvolveOptions& options) {
  const Reals source(src), weights(taps);
  std::vector<Expected> expected;
  for (int64_t y = 0; y < src.shape().height; ++y) {
    for (int64_t x = 0; x < src.shape().width; ++x) {
      for (int channel = 0; channel < src.shape().channels; ++channel) {
        expected.push_back(at(source, weights, x, y, channel, result, options));
      }
    }
  }
  return expected;
}

}  // namespace sylvite::test::reference
