#include <numeric>

#include "property/op_trials.h"
#include "reference/pool.h"
#include "reference/reduce.h"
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

// A tensor, and options that suit it.
struct Pooling {
  TensorOrder order;
  TensorShape shape;
  Pixels src;
  PoolOptions options;
  reference::Pooled pooled;
};

// Some have windows that are too wide for a tile.
Pooling random_pooling(Dice& dice, Type type, PoolKind kind, double p = 2) {
  const bool is_wide = dice.one_in(5);
  const TensorOrder order = is_wide ? TensorOrder::channels_first : kOrders[dice.between(0, 2)];
  const TensorShape shape =
      is_wide ? TensorShape{1, 2, 3, dice.between(1041, 1060)} : random_shape(dice, order);
  const Pixels src = dice.pixels(type, storage_shape(shape), true);
  for (;;) {
    PoolOptions options = random_options(dice, type, shape.spatial_axes());
    options.kind = kind;
    options.p = p;
    if (is_wide) {
      options.window = {2, 3};
      options.dilation = {1, 520};
    }
    if (const auto pooled = reference::pool(src, shape, options))
      return {order, shape, src, options, *pooled};
  }
}

// `index` is that of an element in channels-first order.
int64_t counted_as(PoolIndexing indexing, int64_t index, const TensorShape& shape) {
  const int64_t place = index % (shape.depth() * shape.height() * shape.width());
  if (indexing != PoolIndexing::in_tensor_by_columns)
    return indexing == PoolIndexing::in_plane ? place : index;
  const int64_t x = place % shape.width(), y = place / shape.width() % shape.height(),
                z = place / shape.width() / shape.height();
  return index - place + (x * shape.height() + y) * shape.depth() + z;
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

Trial min_or_lp_trial(Dice& dice) {
  const bool is_lp = dice.one_in(2);
  const Type type = is_lp ? dice.pick({Type::f16, Type::f32}) : random_type(dice);
  const double p = is_lp ? dice.pick({1.0, 2.0, 3.0, 0.5, 2.25, 40.0, 1e6}) : 2;
  const Pooling in = random_pooling(dice, type, is_lp ? PoolKind::lp : PoolKind::min, p);
  Trial trial = trial_of_pool(in.src, in.shape, in.order, in.options);
  trial.op = "pool by min";  // That of integers is exact.
  return trial;
}

// Its result is the values, and then their indices.
Trial pool_indices_trial(Dice& dice) {
  const Type type = random_type(dice);
  const Pooling in = random_pooling(dice, type, dice.pick({PoolKind::max, PoolKind::min}));
  const TensorOrder order = in.order;
  const PoolIndexing indexing = dice.up_to(
      order == TensorOrder::nc4hw4 ? PoolIndexing::in_plane : PoolIndexing::in_tensor_by_columns);
  std::vector<reference::Expected> expected = in.pooled.values;
  for (const int64_t winner : in.pooled.winners)
    expected.push_back({static_cast<double>(counted_as(indexing, winner, in.shape))});
  std::ostringstream text;
  text << "pool_with_indices of " << name(type) << " " << in.shape << " " << name(order);
  return {"pool_with_indices", text.str(), !is_float(type),
          [=, output = in.pooled.shape](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(arranged(in.src, in.shape, order)),
                              to = stage.place(poisoned(type, storage_shape(output, order))),
                              at = stage.place(poisoned(Type::s32, storage_shape(output, order)));
            require(pool_with_indices(
                as_tensor(from.view(), in.shape, order), as_tensor(to.view(), output, order),
                as_tensor(at.view(), output, order), in.options, indexing, context));
            const Pixels values = in_channels_first(to.read_back(), output, order),
                         indices = in_channels_first(at.read_back(), output, order);
            const int64_t count = values.size();
            return Pixels::from(Type::f64, {count, 2}, [&](int64_t i) {
              return i < count ? values[i] : indices[i - count];
            });
          },
          [=] { return expected; }};
}

Trial reduce_tensor_trial(Dice& dice) {
  const Type type = dice.any_of_seven();
  const Type result = dice.pick({type, Type::s32, Type::f32, Type::f64});
  const TensorOrder order = kOrders[dice.between(0, 1)];
  const TensorShape shape = random_shape(dice, order);
  ReduceTensorOptions options{dice.up_to(ReduceOp::max), dice.up_to(TensorAxis::width)};
  const bool is_volume = shape.spatial_axes() == 3;
  if (!is_volume && options.axis == TensorAxis::depth) options.axis = TensorAxis::height;
  const Pixels src = dice.pixels(type, storage_shape(shape), true);

  std::array sides = {shape.batch(), shape.channels(), shape.depth(), shape.height(),
                      shape.width()};
  const auto axis = sides.begin() + static_cast<int>(options.axis);
  const int64_t count = std::exchange(*axis, 1), results = src.size() / count,
                step = std::accumulate(axis, sides.end(), int64_t{1}, std::multiplies());
  const TensorShape output = is_volume
                                 ? TensorShape(sides[0], sides[1], sides[2], sides[3], sides[4])
                                 : TensorShape(sides[0], sides[1], sides[3], sides[4]);
  std::ostringstream text;
  text << "reduce_tensor of " << name(type) << " " << shape << " " << name(order) << " to "
       << output;
  return {"reduce_tensor", text.str(), !is_float(type),
          [=](Stage& stage, const Context& context) {
            const auto dense = [&](const Pixels& pixels) {
              Spacing spacing = stage.spacing_for(pixels);
              spacing.gap = 0;
              return PlacedImage(pixels, stage.device(), spacing);
            };
            const PlacedImage from = dense(arranged(src, shape, order)),
                              to = dense(poisoned(result, storage_shape(output, order)));
            require(reduce_tensor(as_tensor(from.view(), shape, order),
                                  as_tensor(to.view(), output, order), options, context));
            return in_channels_first(to.read_back(), output, order);
          },
          [=] {
            const Pixels columns = Pixels::from(type, {results, count}, [&](int64_t i) {
              const int64_t column = i % results;
              return src[(column / step * count + i / results) * step + column % step];
            });
            return reference::reduce(columns, result, {options.op, ReduceTo::row});
          }};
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

Trial f64_reorder_trial(Dice& dice) {
  const int from = dice.between(0, 2), to = (from + dice.between(1, 2)) % 3;
  const TensorShape shape = random_shape(dice, kOrders[from]);
  return reorder_with("reorder of f64", dice, Type::f64, shape, kOrders[from], kOrders[to]);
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
