#include "property/op_trials.h"
#include "reference/integral.h"
#include "reference/normalize.h"
#include "reference/reduce.h"
#include "reference/statistics.h"

namespace sylvite::test {

Trial statistic_trial(Dice& dice) {
  const Statistic statistic =
      all_statistics()[dice.between(0, static_cast<int>(Statistic::mean_std_dev))];
  const Type type = dice.any_of_seven();
  const Shape shape = dice.shape(max_channels(statistic));
  const Pixels src = dice.pixels(type, shape, true);
  const Pixels other = takes_other(statistic) ? dice.pixels(type, shape, true) : Pixels();
  const bool masked = dice.one_in(2);
  const Pixels mask = masked ? dice.mask(shape) : Pixels();
  const bool has_root = statistic == Statistic::norm_l2 || statistic == Statistic::norm_diff_l2 ||
                        statistic == Statistic::mean_std_dev;
  const bool in_double = is_float(type) || (type == Type::s32 && statistic == Statistic::sqr_sum);
  return {name(statistic), describe(std::string(masked ? "masked " : "") + name(statistic), src),
          !has_root && !in_double,
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src), second = stage.place(other),
                              where = stage.place(mask);
            const PlacedImage to =
                stage.place(poisoned(Type::f64, {value_count(statistic, shape.channels), 1}));
            StatisticInputs inputs{from.view(), second.view()};
            if (masked) inputs.mask = where.view();
            require(compute_into(statistic, inputs, to.view(), context));
            return to.read_back();
          },
          [=] {
            return reference::statistic(statistic, src, takes_other(statistic) ? &other : nullptr,
                                        masked ? &mask : nullptr);
          }};
}

Trial reduce_trial(Dice& dice) {
  const Type type = dice.any_of_seven();
  const Type result = dice.pick({type, Type::s32, Type::f32, Type::f64});
  const ReduceOptions options{static_cast<ReduceOp>(dice.between(0, 3)),
                              static_cast<ReduceTo>(dice.between(0, 1))};
  Shape shape = dice.shape(4);
  const Pixels src = dice.pixels(type, shape, true);
  (options.to == ReduceTo::row ? shape.height : shape.width) = 1;
  return {"reduce", describe("reduce", src), !is_float(type),
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src), to = stage.place(poisoned(result, shape));
            require(reduce(from.view(), to.view(), options, context));
            return to.read_back();
          },
          [=] { return reference::reduce(src, result, options); }};
}

Trial normalize_trial(Dice& dice) {
  const Type type = dice.any_of_seven();
  const Type result = dice.pick({type, type, Type::u8, Type::f32});
  const NormalizeOptions options{static_cast<NormalizeBy>(dice.between(0, 3)),
                                 dice.pick({1.0, 0.0, -7.5, 255.0, 4e4, 1e9}),
                                 dice.pick({0.0, 100.0, -3e4})};
  const Shape shape = dice.shape(4);
  const Pixels src = dice.pixels(type, shape, false);
  const bool masked = dice.one_in(3);
  const Pixels mask = masked ? dice.mask(shape) : Pixels();
  const bool in_place = result == type && dice.one_in(2);
  const Pixels before = in_place ? src : poisoned(result, shape);
  return {"normalize", describe(masked ? "masked normalize" : "normalize", src), false,
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src), to = stage.place(before),
                              where = stage.place(mask);
            NormalizeOptions chosen = options;
            if (masked) chosen.mask = where.view();
            require(normalize((in_place ? to : from).view(), to.view(), chosen, context));
            return to.read_back();
          },
          [=] { return reference::normalize(src, before, masked ? &mask : nullptr, options); }};
}

Trial integral_trial(Dice& dice) {
  const Type type = dice.pick({Type::u8, Type::u8, Type::u16, Type::f32});
  const bool squares = dice.one_in(3);
  const Type result =
      type == Type::u8 && !squares ? dice.pick({Type::s32, Type::u32, Type::f64}) : Type::f64;
  const Shape shape = dice.shape(1);
  const Pixels src = dice.pixels(type, shape, true);
  const std::string op = squares ? "sqr_integral" : "integral";
  return {
      op, describe(op, src), !is_float(type),
      [=](Stage& stage, const Context& context) {
        const PlacedImage from = stage.place(src),
                          to = stage.place(poisoned(result, {shape.width + 1, shape.height + 1}));
        require((squares ? sqr_integral : integral)(from.view(), to.view(), context));
        return to.read_back();
      },
      [=] { return reference::integral(src, result, squares); }};
}

}  // namespace sylvite::test
