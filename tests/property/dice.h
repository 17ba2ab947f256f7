// The random choices that trials share. Callers draw in separate statements or within braces, where
// every compiler keeps the order.
#pragma once

#include <initializer_list>
#include <random>

#include "support/pixels.h"

namespace sylvite::test {

class Dice {
 public:
  explicit Dice(uint32_t seed) : random_(seed) {}

  // Both ends are included.
  int between(int least, int most) {
    return least + static_cast<int>(random_() % static_cast<uint64_t>(int64_t{most} - least + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }
  // Each choice comes after its weight.
  template <class T>
  T weighted(const std::vector<std::pair<int, T>>& choices) {
    int total = 0;
    for (const auto& choice : choices) total += choice.first;
    auto choice = choices.begin();
    for (int left = between(0, total - 1); left >= choice->first; ++choice) left -= choice->first;
    return choice->second;
  }
  // Of an enum's values up to `last`.
  template <class Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(between(0, static_cast<int>(last)));
  }
  Type any_of_seven() { return kSevenTypes[between(0, 6)]; }

  // Mostly small, often near a vector's size, and now and then enough for several tasks.
  Shape shape(int most_channels);
  // Uniform, saturated or with many ties. With `specials`, floats may hold NaN and infinities.
  Pixels pixels(Type type, Shape shape, bool specials);
  Pixels mask(Shape shape);
  BorderValue border_value(int channels);

 private:
  std::mt19937 random_;
};

}  // namespace sylvite::test
