// What an integral is for: the mean of any box, from four of its values.
#pragma once

#include <sylvite/sylvite.h>

#include <algorithm>

// `sums` is the f64 integral of one channel, and `means` is f32. Both are dense. A box is cut short
// at the picture's edges.
inline void take_local_means(const sylvite::ImageView& sums, int64_t radius,
                             const sylvite::MutableImageView& means) {
  const auto at = [&](int64_t x, int64_t y) {
    return static_cast<const double*>(sums.data())[y * sums.width() + x];
  };
  auto* next = static_cast<float*>(means.data());
  for (int64_t y = 0; y < means.height(); ++y) {
    const int64_t top = std::max<int64_t>(y - radius, 0);
    const int64_t bottom = std::min(y + radius + 1, means.height());
    for (int64_t x = 0; x < means.width(); ++x) {
      const int64_t left = std::max<int64_t>(x - radius, 0);
      const int64_t right = std::min(x + radius + 1, means.width());
      const double sum = at(right, bottom) - at(left, bottom) - at(right, top) + at(left, top);
      *next++ = static_cast<float>(sum / static_cast<double>((right - left) * (bottom - top)));
    }
  }
}
