#include "reference/integral.h"

namespace sylvite::test::reference {

std::vector<Expected> integral(const Pixels& src, Type result, bool squares) {
  const int64_t width = src.shape().width;
  std::vector<long double> column_sums(width), column_magnitudes(width);
  std::vector<Expected> expected(width + 1);
  for (int64_t y = 0; y < src.shape().height; ++y) {
    long double sum = 0;
    long double magnitude = 0;
    expected.emplace_back();
    for (int64_t x = 0; x < width; ++x) {
      const double term = squares ? src.at(x, y) * src.at(x, y) : src.at(x, y);
      sum += column_sums[x] += term;
      magnitude += column_magnitudes[x] += std::fabs(term);
      const auto value = static_cast<double>(sum);
      const double accuracy = src.type() == Type::f32 ? 1e-6 : value > 0x1p53 ? 1e-12 : 0;
      expected.push_back({result == Type::u32 ? std::fmod(value, 0x1p32) : value,
                          accuracy * static_cast<double>(magnitude)});
    }
  }
  return expected;
}

}  // namespace sylvite::test::reference
