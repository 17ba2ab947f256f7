#include "property/op_trials.h"
#include "reference/pool.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

Type random_type(Dice& dice) {
  return dice.pick({Type::u8, Type::s8, Type::u16, Type::s16, Type::f16, Type::f32});
}

TensorShape random_shape(Dice& dice, TensorOrder order) {
  if (dice.one_in(300))
    return TensorShape{1, dice.between(16, 70), dice.between(20, 60), dice.between(20, 60)};
  if (order == TensorOrder::channels_first && dice.one_in(5)) {
    if (dice.one_in(3))
      return TensorShape{1, 2, dice.between(1, 4), dice.between(15, 20), dice.between(16, 40)};
    return TensorShape{1, dice.between(1, 3), dice.between(15, 24), dice.between(16, 140)};
  }
  const int channels =
      dice.between(1, order == TensorOrder::channels_last ? dice.pick({6, 6, 140, 300}) : 6);
  const int width = dice.between(1, channels > 6 ? 6 : dice.pick({8, 20, 140}));
  const int height = dice.between(1, channels * width > 100 ? 5 : 14);
  if (dice.one_in(4)) return TensorShape{1, channels, dice.between(1, 4), height, width};
  return TensorShape{dice.between(1, 2), channels, height, width};
}

PoolOptions random_options(Dice& dice, Type type, int axes) {
  const auto each = [&](int least, int most) {
    const std::array values = {dice.between(least, most), dice.between(least, most),
                               dice.between(least, most)};
    return axes == 2 ? PerAxis(values[0], values[1]) : PerAxis(values[0], values[1], values[2]);
  };
  PoolOptions options{static_cast<PoolKind>(dice.between(0, is_float(type) ? 2 : 1))};
  options.count_padding = each(0, 1);
  options.ceil = dice.one_in(2);
  options.zero_point = is_float(type) ? 0 : dice.between(0, 127);
  if (dice.one_in(10)) {
    options.window = kWholeAxis;
  } else if (dice.one_in(2)) {
    options.window = dice.between(2, 3);
    options.stride = dice.between(1, 2);
    options.pad_before = options.pad_after = dice.between(0, 1);
  } else {
    options.window = each(1, 5);
    options.stride = each(1, 4);
    options.dilation = each(1, dice.pick({1, 1, 3}));
    options.padding =
        dice.pick({Padding::given, Padding::given, Padding::same, Padding::same_lower});
    options.pad_before = each(0, options.padding == Padding::given ? 2 : 0);
    options.pad_after = each(0, options.padding == Padding::given ? 2 : 0);
  }
  return options;
}

}  // namespace

Trial trial_of_pool(const Pixels& src, const TensorShape& shape, TensorOrder order,
                    const PoolOptions& options) {
  const Type type = src.type();
  const std::optional<reference::Pooled> pooled = reference::pool(src, shape, options);
  if (!pooled) return {};
  std::ostringstream text;
  text << "pool of " << name(type) << " " << shape << " " << name(order) << " to " << pooled->shape;
  return {"pool", text.str(), !is_float(type),
          [=, output = pooled->shape](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(arranged(src, shape, order));
            const PlacedImage to = stage.place(poisoned(type, storage_shape(output, order)));
            require(pool(as_tensor(from.view(), shape, order), as_tensor(to.view(), output, order),
                         options, context));
            return in_channels_first(to.read_back(), output, order);
          },
          [values = pooled->values] { return values; }};
}

Trial pool_trial(Dice& dice) {
  const Type type = random_type(dice);
  const TensorOrder order = kOrders[dice.between(0, 2)];
  const TensorShape shape = random_shape(dice, order);
  const Pixels src = dice.pixels(type, storage_shape(shape), true);
  Trial trial;
  while (!trial.run)
    trial = trial_of_pool(src, shape, order, random_options(dice, type, shape.spatial_axes()));
  return trial;
}

Trial wide_pool_trial(Dice& dice) {
  const Type type = random_type(dice);
  const int channels = dice.between(1, 3), rows = dice.between(1, 40);
  PoolOptions options = random_options(dice, type, 2);
  const bool is_dilated = dice.one_in(2);
  const int columns = is_dilated ? 3 : std::max(dice.between(900, 1100) / rows, 2);
  const int dilation = is_dilated ? 520 / channels : 1;
  options.window = {is_dilated ? 2 : rows, columns};
  options.dilation = {1, dilation};
  const int width = (columns - 1) * dilation + dice.between(1, 12);
  const TensorShape shape{1, channels, options.window[0] + dice.between(0, 3), width};
  const Pixels src = dice.pixels(type, storage_shape(shape), true);
  Trial trial = trial_of_pool(src, shape, TensorOrder::channels_last, options);
  if (!trial.run) return wide_pool_trial(dice);
  trial.op = "pool by wide windows";
  return trial;
}

namespace {

Trial reorder_with(const char* op, Dice& dice, Type type, const TensorShape& shape,
                   TensorOrder from_order, TensorOrder to_order) {
  const Pixels src = dice.pixels(type, storage_shape(shape), false);
  return {op, describe(std::string("reorder to ") + name(to_order), src), true,
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(arranged(src, shape, from_order));
            const PlacedImage to = stage.place(poisoned(type, storage_shape(shape, to_order)));
            require(reorder(as_tensor(from.view(), shape, from_order),
                            as_tensor(to.view(), shape, to_order), context));
            return to.read_back();
          },
          [=] { return exactly(arranged(src, shape, to_order)); }};
}

}  // namespace

Trial reorder_trial(Dice& dice) {
  const Type type = random_type(dice);
  TensorOrder from_order = kOrders[dice.between(0, 1)], to_order = TensorOrder::nc4hw4;
  const TensorShape shape = random_shape(dice, from_order);
  if (dice.one_in(2)) std::swap(from_order, to_order);
  return reorder_with("reorder", dice, type, shape, from_order, to_order);
}

Trial reorder_channels_trial(Dice& dice) {
  const Type type = random_type(dice);
  const int from = dice.between(0, 1);
  const TensorShape shape =
      dice.one_in(2) ? random_shape(dice, kOrders[from])
                     : TensorShape{dice.between(1, 2), 3, dice.between(1, 5), dice.between(1, 150)};
  return reorder_with("reorder of channels", dice, type, shape, kOrders[from], kOrders[1 - from]);
}

}  // namespace sylvite::test
