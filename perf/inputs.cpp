#include "inputs.h"

#include <algorithm>
#include <list>
#include <tuple>

namespace sylvite::perf {

const test::Pixels& random_pixels(Type type, test::Shape shape, int seed) {
  const std::tuple key(type, shape.width, shape.height, shape.channels, seed);
  static std::list<std::pair<decltype(key), test::Pixels>> kept;
  for (const auto& [kept_key, pixels] : kept) {
    if (kept_key == key) return pixels;
  }
  if (kept.size() == 4) kept.pop_front();
  std::mt19937 generator(seed);
  return kept.emplace_back(key, test::Pixels::random(type, shape, generator)).second;
}

test::Pixels centred_disc(test::Shape size) {
  const int64_t diameter = std::min(size.width, size.height);
  return test::Pixels::from(Type::u8, {size.width, size.height}, [&](int64_t i) {
    const int64_t x = 2 * (i % size.width) + 1 - size.width;
    const int64_t y = 2 * (i / size.width) + 1 - size.height;
    return x * x + y * y <= diameter * diameter ? 255 : 0;
  });
}

}  // namespace sylvite::perf
