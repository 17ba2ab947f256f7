#include <cmath>

#include "property/op_trials.h"
#include "reference/convolve.h"
#include "reference/remap.h"

namespace sylvite::test {
namespace {

// Mostly inside or near, with whole numbers, ties and wild values.
Pixels random_map(Dice& dice, Shape size, int64_t extent) {
  const bool stays_inside = dice.one_in(3);
  const auto span = static_cast<double>(stays_inside ? extent - 1 : extent + 3);
  return Pixels::from(Type::f32, {size.width, size.height}, [&](int64_t) {
    const double place = span * dice.between(0, 1 << 24) / (1 << 24) - (stays_inside ? 0 : 2);
    if (!stays_inside && dice.one_in(16))
      return dice.pick<double>({NAN, HUGE_VAL, -HUGE_VAL, 3e38, -5e9, -1e-44, 0x1p31});
    return dice.one_in(4) ? std::floor(place * 2) / 2 : place;
  });
}

// Their magnitudes add up to under 2^15, so that no sum leaves 32 bits.
Pixels random_taps(Dice& dice, Type type, int most_side) {
  const Shape size{dice.between(1, most_side),
                   dice.one_in(2) ? 2 * dice.between(1, 4) + 1 : dice.between(1, most_side)};
  const int most = std::min(32767 / static_cast<int>(size.width * size.height),
                            dice.one_in(4) ? INT8_MAX : 1 << dice.between(1, 14));
  const bool is_signed = dice.one_in(2);
  const auto draw = [&](Shape shape, int limit) {
    return Pixels::from(type, shape,
                        [&](int64_t) { return dice.between(is_signed ? -limit : 0, limit); });
  };
  if (dice.one_in(2)) return draw(size, most);
  const int most_across = dice.between(1, most);
  const Pixels across = draw({size.width, 1}, most_across),
               down = draw({size.height, 1}, most / most_across);
  return Pixels::from(type, size,
                      [&](int64_t i) { return across[i % size.width] * down[i / size.width]; });
}

Trial remap_with(const char* op, Dice& dice, const Pixels& src, const Pixels& map_x,
                 const Pixels& map_y, const RemapOptions& options, bool is_exact) {
  const Type type = src.type();
  const Shape shape{map_x.shape().width, map_x.shape().height, src.shape().channels};
  const bool planned = dice.one_in(2);
  return {op, describe(planned ? "planned remap" : "remap", src), is_exact,
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src), x = stage.place(map_x),
                              y = stage.place(map_y), to = stage.place(poisoned(type, shape));
            require(planned ? Remap::plan(from.view(), x.view(), y.view(), options, context)
                                  .value()
                                  .run(from.view(), to.view(), context)
                            : remap(from.view(), x.view(), y.view(), to.view(), options, context));
            return to.read_back();
          },
          [=] { return reference::remap(src, map_x, map_y, options); }};
}

Trial convolve_with(const char* op, Dice& dice, const Pixels& src, const Pixels& taps, Type result,
                    const ConvolveOptions& options) {
  const bool planned = dice.one_in(2);
  return {op, describe("convolve", src) + " with " + describe("taps", taps), !is_float(src.type()),
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src),
                              to = stage.place(poisoned(result, src.shape()));
            require(planned ? Convolve::plan(from.view(), taps.view(), result, options, context)
                                  .value()
                                  .run(from.view(), to.view(), context)
                            : convolve(from.view(), taps.view(), to.view(), options, context));
            return to.read_back();
          },
          [=] { return reference::convolve(src, taps, result, options); }};
}

}  // namespace

Trial remap_trial(Dice& dice) {
  const Type type = dice.pick({Type::u8, Type::u8, Type::u16, Type::f32});
  const Shape shape = dice.shape(4);
  const Shape source{dice.between(1, 40), dice.between(1, 20), shape.channels};
  const Pixels src = dice.pixels(type, source, true);
  const Pixels map_x = random_map(dice, shape, source.width),
               map_y = random_map(dice, shape, source.height);
  const RemapOptions options{dice.pick({Interpolation::nearest, Interpolation::floor,
                                        Interpolation::bilinear, Interpolation::bilinear}),
                             dice.pick({Border::constant, Border::replicate, Border::undefined}),
                             dice.border_value(shape.channels)};
  return remap_with("remap", dice, src, map_x, map_y, options,
                    type == Type::u8 || options.interpolation != Interpolation::bilinear);
}

Trial any_remap_trial(Dice& dice) {
  RemapOptions options{dice.up_to(Interpolation::bicubic), dice.up_to(Border::wrap)};
  const bool picks = options.interpolation <= Interpolation::floor;
  const Type type =
      picks ? dice.up_to(Type::f64) : dice.pick({Type::u8, Type::u16, Type::s16, Type::f32});
  const Shape shape = dice.shape(4);
  const Shape source{dice.between(1, 40), dice.between(1, 20), shape.channels};
  options.border_value = dice.between(0, 127);
  const Pixels src = dice.pixels(type, source, picks);
  const Pixels map_x = random_map(dice, shape, source.width),
               map_y = random_map(dice, shape, source.height);
  // remap_trial() has u16's bilinear, whose last bit may differ between devices.
  const bool is_exact =
      picks || (type != Type::f32 &&
                (type != Type::u16 || options.interpolation != Interpolation::bilinear));
  return remap_with("remap of any kind", dice, src, map_x, map_y, options, is_exact);
}

Trial f64_remap_trial(Dice& dice) {
  const RemapOptions options{dice.pick({Interpolation::bilinear, Interpolation::bicubic}),
                             dice.up_to(Border::wrap), dice.between(-900, 900) / 7.0};
  const Shape shape = dice.shape(4);
  const Shape source{dice.between(1, 40), dice.between(1, 20), shape.channels};
  const Pixels src =
      dice.pixels(Type::f64, source, options.interpolation == Interpolation::bilinear);
  const Pixels map_x = random_map(dice, shape, source.width),
               map_y = random_map(dice, shape, source.height);
  return remap_with("remap of f64", dice, src, map_x, map_y, options, false);
}

Trial convolve_trial(Dice& dice) {
  const Type type = dice.pick({Type::u8, Type::u8, Type::u8, Type::u16, Type::s16, Type::f32});
  const Type result = type == Type::u8 && dice.one_in(2) ? Type::s16 : type;
  const Shape shape =
      type == Type::u8 && dice.one_in(8)
          ? Shape{dice.between(512, 600), dice.between(1, 20), dice.pick({1, 1, 2, 3, 4})}
          : dice.shape(4);
  const Pixels src = dice.pixels(type, shape, false);
  const Pixels taps = random_taps(dice, type == Type::f32 ? type : Type::s16,
                                  src.size() < 500 && dice.one_in(6) ? 31 : 5);
  const int power = 1 << dice.between(0, 16);
  const ConvolveOptions options{
      dice.one_in(2) ? power : dice.between(1, power), static_cast<Rounding>(dice.between(0, 1)),
      static_cast<Border>(dice.between(0, 3)), dice.border_value(shape.channels)};
  return convolve_with("convolve", dice, src, taps, result, options);
}

Trial factored_convolve_trial(Dice& dice) {
  const Type type = dice.pick({Type::u8, Type::u16, Type::s16, Type::f32, Type::f32});
  const Shape shape = dice.shape(4);
  const Pixels src = dice.pixels(type, shape, false);
  const int most = src.size() < 1000 ? 31 : 7, equal = dice.between(1, 3);
  const Shape size{dice.between(1, most), dice.between(1, most)};
  const Pixels factors = Pixels::from(Type::f32, {size.width + size.height, 1},
                                      [&](int64_t) { return dice.between(-900, 900) / 70.0; });
  // One tap that is a little out must not be taken for the others' product.
  const int64_t odd_one = dice.one_in(5) ? dice.between(0, 8) : -1;
  const Pixels taps = Pixels::from(type == Type::f32 ? type : Type::s16, size, [&](int64_t i) {
    if (type != Type::f32) return equal + (i == odd_one ? 1.0 : 0);
    return factors[i % size.width] * factors[size.width + i / size.width] *
           (i == odd_one ? 1.001 : 1);
  });
  return convolve_with("convolve by factors", dice, src, taps, type,
                       {equal * taps.size(), dice.up_to(Rounding::nearest_even),
                        dice.up_to(Border::wrap), dice.border_value(shape.channels)});
}

// White gives the largest errors of a rough quotient, and a ramp gives ties.
Trial blur_convolve_trial(Dice& dice) {
  const auto factor = [&] {
    const int half = dice.between(1, dice.one_in(4) ? 15 : 3);
    const int most = dice.pick({20, 128, 180, 256, 330}) / (2 * half + 1) + 1;
    std::vector<int> taps(2 * half + 1);
    for (int i = 0; i <= half; ++i) taps[i] = taps[2 * half - i] = dice.between(most / 2, most);
    return taps;
  };
  const std::vector<int> across = factor(), down = factor();
  const Shape size{static_cast<int64_t>(across.size()), static_cast<int64_t>(down.size())};
  int total = 0;
  const Pixels taps = Pixels::from(Type::s16, size, [&](int64_t i) {
    const int tap = across[i % size.width] * down[i / size.width];
    total += tap;
    return tap;
  });
  const int content = dice.between(0, 2);
  const Shape shape{dice.between(30, 80), dice.between(1, 6), dice.between(1, 4)};
  const Pixels src = Pixels::from(Type::u8, shape, [&](int64_t i) {
    return content == 0 ? static_cast<int>(i % 256) : dice.between(content == 1 ? 253 : 0, 255);
  });
  return convolve_with("convolve by a blur", dice, src, taps, Type::u8,
                       {dice.pick({total, total, total + 1, 2 * total, 32765, 32766}),
                        dice.up_to(Rounding::nearest_even), dice.up_to(Border::wrap), 255});
}

}  // namespace sylvite::test
