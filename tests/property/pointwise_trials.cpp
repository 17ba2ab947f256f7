#include "property/op_trials.h"

namespace sylvite::test {

Trial binary_trial(const reference::BinaryOp& op, Dice& dice) {
  const detail::OpDescriptor& described = *op.descriptor;
  Type type = dice.any_of_seven();
  while (!described.types.has(type)) type = dice.any_of_seven();
  const Shape shape = dice.shape(4);
  const Pixels a = dice.pixels(type, shape, true), b = dice.pixels(type, shape, true);
  // Halves, and numbers on both sides of each type's range.
  const auto number = [&] {
    const int reach = dice.pick({600, 280000});
    return dice.one_in(20) ? dice.pick({HUGE_VAL, -HUGE_VAL, 1e30})
                           : dice.between(-reach, reach) / 2.0;
  };
  const std::array<double, 4> n = {number(), number(), number(), number()};
  const std::array<Numbers, 4> for_channels = {
      n[0], {n[0], n[1]}, {n[0], n[1], n[2]}, {n[0], n[1], n[2], n[3]}};
  const Numbers numbers = for_channels[dice.one_in(3) ? 0 : shape.channels - 1];
  const bool takes_numbers = dice.one_in(2);
  enum Output { kApart, kOverA, kOverB };
  const Output output = dice.pick({kApart, kOverA, takes_numbers ? kApart : kOverB});
  return {described.name, describe(described.name, a) + (takes_numbers ? " and numbers" : ""),
          !is_float(type),
          [=, calls = described.binary](Stage& stage, const Context& context) {
            const PlacedImage first = stage.place(a), second = stage.place(b),
                              apart = stage.place(poisoned(type, shape));
            const PlacedImage& to = output == kOverA ? first : output == kOverB ? second : apart;
            require(takes_numbers
                        ? calls.of_numbers(first.view(), numbers, to.view(), context)
                        : calls.of_images(first.view(), second.view(), to.view(), context));
            return to.read_back();
          },
          [=] {
            return takes_numbers ? reference::binary(op, a, numbers) : reference::binary(op, a, b);
          }};
}

}  // namespace sylvite::test
