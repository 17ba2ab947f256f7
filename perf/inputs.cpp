#include "inputs.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <tuple>

namespace sylvite::perf {
namespace {

// From -1 to 1: a slow wave, and a step every hundred places or so.
std::vector<double> profile_of(int64_t length, std::mt19937& generator) {
  std::uniform_real_distribution<double> any(-0.5, 0.5);
  const double phase = 6 * any(generator);
  std::vector<double> profile(length);
  double level = 0;
  for (int64_t i = 0; i < length; ++i) {
    if (generator() % 100 == 0) level = any(generator);
    profile[i] = level + std::sin(phase + static_cast<double>(i) / 90) / 2;
  }
  return profile;
}

test::Pixels photograph(Type type, test::Shape shape, std::mt19937& generator) {
  // Floats hold an 8-bit camera's values, and s32 a sum of some 16-bit ones.
  const bool fills_type = !test::is_float(type) && type != Type::s32;
  const double span = fills_type ? span_of(type) : type == Type::s32 ? 1e6 : 255;
  const double middle = (fills_type ? test::lowest(type) : 0) + span / 2;
  const auto across = profile_of(shape.width, generator);
  const auto down = profile_of(shape.height, generator);
  const auto slanted = profile_of(shape.width + shape.height, generator);
  std::minstd_rand noise(generator());
  test::Pixels pixels(type, shape);
  int64_t i = 0;
  for (int64_t y = 0; y < shape.height; ++y) {
    for (int64_t x = 0; x < shape.width; ++x) {
      const double shade = 0.25 * across[x] * down[y] + 0.15 * slanted[x + y];
      for (int channel = 0; channel < shape.channels; ++channel) {
        const double grain = 0.04 * static_cast<double>(noise()) / std::minstd_rand::max();
        pixels.set(i++, middle + span * (shade + grain - 0.02 * channel));
      }
    }
  }
  return pixels;
}

}  // namespace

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

double span_of(Type type) {
  return test::is_float(type) ? 2000 : test::highest(type) - test::lowest(type);
}

const test::Pixels& Input::pixels(int seed) const {
  const auto make = [&] {
    std::mt19937 generator(seed);
    if (content == Content::photograph) return photograph(type, shape, generator);
    if (content == Content::flat) return test::Pixels::filled(type, shape, 77);
    test::Pixels random = test::Pixels::random(type, shape, generator);
    if (content == Content::random) return random;
    return test::Pixels::from(type, shape, [&](int64_t i) { return std::max(random[i], 1.0); });
  };
  return remembered(
      name(type) + (" " + std::to_string(static_cast<int>(content)) + " ") + std::to_string(seed),
      shape, make);
}

std::string Input::pixel_name() const {
  return name(type) + ("/c" + std::to_string(shape.channels));
}

std::string Input::size_name() const {
  return (content == Content::unsaturated ? "unsaturated/"
          : margin > 0                    ? "region/"
                                          : "") +
         name_of(shape);
}

std::string name_of(test::Shape size) {
  return std::to_string(size.width) + "x" + std::to_string(size.height);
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
