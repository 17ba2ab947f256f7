#include "inputs.h"

#include <algorithm>
#include <list>
#include <tuple>

namespace sylvite::perf {

const test::Pixels& remembered(const std::string& name, test::Shape shape,
                               const std::function<test::Pixels()>& make) {
  const std::tuple key(name, shape.width, shape.height, shape.channels);
  static std::list<std::pair<decltype(key), test::Pixels>> kept;
  const auto found =
      std::find_if(kept.begin(), kept.end(), [&](const auto& one) { return one.first == key; });
  if (found != kept.end()) {
    kept.splice(kept.end(), kept, found);
  } else {
    kept.emplace_back(key, make());
  }
  if (kept.size() > 6) kept.pop_front();
  return kept.back().second;
}

const test::Pixels& random_pixels(Type type, test::Shape shape, int seed) {
  return remembered(name(type) + (" " + std::to_string(seed)), shape, [=] {
    std::mt19937 generator(seed);
    return test::Pixels::random(type, shape, generator);
  });
}

const test::Pixels& centred_disc(test::Shape size) {
  const int64_t diameter = std::min(size.width, size.height);
  const auto selects = [&](int64_t i) {
    const int64_t x = 2 * (i % size.width) + 1 - size.width;
    const int64_t y = 2 * (i / size.width) + 1 - size.height;
    return x * x + y * y <= diameter * diameter ? 255 : 0;
  };
  return remembered("disc", size, [&] {
    return test::Pixels::from(Type::u8, {size.width, size.height}, selects);
  });
}

}  // namespace sylvite::perf
