#include "property/dice.h"

#include <cmath>

namespace sylvite::test {

Shape Dice::shape(int most_channels) {
  const int channels = one_in(3) ? 1 : between(1, most_channels);
  if (one_in(600)) {
    const int width = 1 << between(0, 17);
    return {width + between(0, 70), 300000 / (width + 70) / channels + 1, channels};
  }
  if (one_in(100)) return {between(0, 2), between(0, 2), channels};
  if (one_in(12)) return {between(1, 9), between(1, 300), channels};
  const int vector = 8 << between(0, 6);
  const int width =
      one_in(2) ? between(1, 100) : vector / (one_in(2) ? channels : 1) + between(-1, 1);
  return {width, between(1, width > 100 ? 4 : 11), channels};
}

Pixels Dice::pixels(Type type, Shape shape, bool specials) {
  const double least = is_float(type) ? -6e4 : lowest(type);
  const double most = is_float(type) ? 6e4 : highest(type);
  const int kind = between(0, 7);
  if (kind == 0) return Pixels::filled(type, shape, one_in(2) ? least : most);
  if (kind == 1)
    return Pixels::from(type, shape, [&](int64_t) { return one_in(2) ? least : most; });
  if (kind == 2) return Pixels::from(type, shape, [&](int64_t) { return between(0, 3); });
  Pixels values = Pixels::random(type, shape, random_);
  for (int i = 0; kind == 3 && specials && is_float(type) && values.size() > 0 && i < 3; ++i) {
    const int place = between(0, static_cast<int>(values.size()) - 1);
    values.set(place, pick<double>({NAN, -NAN, HUGE_VAL, -HUGE_VAL, -0.0}));
  }
  return values;
}

Pixels Dice::mask(Shape shape) {
  const int rarity = pick({1, 2, 2, 30, 1 << 30});
  return Pixels::from(Type::u8, {shape.width, shape.height},
                      [&](int64_t) { return one_in(rarity) ? 1 << between(0, 7) : 0; });
}

BorderValue Dice::border_value(int channels) {
  const auto any = [&]() -> double { return between(0, 255); };
  return std::array<BorderValue, 4>{
      {any(), {any(), any()}, {any(), any(), any()}, {any(), any(), any(), any()}}}[channels - 1];
}

}  // namespace sylvite::test
