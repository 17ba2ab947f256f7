#include "property/op_trials.h"
#include "reference/geometry.h"
#include "reference/resize.h"

namespace sylvite::test {
namespace {

using Writer =
    std::function<Status(const ImageView& src, const MutableImageView& dst, const Context&)>;

std::function<Pixels(Stage&, const Context&)> runner(const Pixels& src, Shape size,
                                                     const Writer& write) {
  return [=](Stage& stage, const Context& context) {
    const PlacedImage from = stage.place(src),
                      to = stage.place(
                          poisoned(src.type(), {size.width, size.height, src.shape().channels}));
    require(write(from.view(), to.view(), context));
    return to.read_back();
  };
}

Type any_of_four(Dice& dice) {
  return dice.pick({Type::u8, Type::u8, Type::u16, Type::s16, Type::f32});
}

// Its entries are short binary fractions, so that no tie depends on how they were rounded.
PerspectiveMatrix random_matrix(Dice& dice, bool is_perspective, Shape source, Shape size) {
  const auto entry = [&](int most, double unit) { return dice.between(-most, most) * unit; };
  const double step = source.width < size.width / 4 ? 0x1p-9 : 0x1p-5;
  const MatrixRow x = {entry(20, step) + 22 * step, entry(8, step), entry(24, 0.25)};
  const MatrixRow y = {entry(1, step), dice.pick({0.5, 1.0, -1.25}), entry(24, 0.25) + 4};
  if (!is_perspective) return {x, y, {0, 0, 1}};
  return {
      x, y, {entry(9, 0x1p-9) + 0x1p-21, entry(9, 0x1p-7), dice.pick({1.0, -1.0, 0.5}) + 0x1p-30}};
}

}  // namespace

Trial trial_of_resize(const Pixels& src, Shape size, const ResizeOptions& options, bool planned) {
  const auto write = [=](const ImageView& from, const MutableImageView& to,
                         const Context& context) {
    return planned ? Resize::plan(from, size.width, size.height, options, context)
                         .value()
                         .run(from, to, context)
                   : resize(from, to, options, context);
  };
  return {"resize",
          describe(std::string(detail::word_for(options.interpolation)) +
                       (options.antialias ? " antialiased" : "") + " resize",
                   src) +
              " to " + std::to_string(size.width) + "x" + std::to_string(size.height),
          !is_float(src.type()), runner(src, size, write),
          [=] { return reference::resize(src, size, options); }};
}

Trial resize_trial(Dice& dice) {
  const Type type = any_of_four(dice);
  Shape source = dice.shape(4);
  source.width = std::max<int64_t>(source.width, 1);
  source.height =
      std::max<int64_t>(source.height, 1) + (source.width < 100 && dice.one_in(6) ? 70 : 0);
  const auto side = [&](int64_t from) -> int64_t {
    const auto own = static_cast<int>(from);
    return std::max(dice.pick({own, own / 2, own / 3, 2 * own, dice.between(1, 9),
                               dice.between(1, own), dice.between(1, 2 * own + 20)}),
                    1);
  };
  const Shape size{side(source.width), side(source.height)};
  const ResizeOptions options{
      dice.one_in(4) ? Interpolation::bilinear : dice.up_to(Interpolation::area), dice.one_in(2)};
  const Pixels src = dice.pixels(type, source, options.interpolation <= Interpolation::floor);
  return trial_of_resize(src, size, options, dice.one_in(2));
}

namespace {

Trial warp_with(Dice& dice, Type type, bool is_perspective, const WarpOptions& options) {
  const bool picks = options.interpolation <= Interpolation::floor;
  const Shape size = dice.shape(4), source{dice.between(1, 60), dice.between(1, 20), size.channels};
  const Pixels src = dice.pixels(type, source, picks);
  const PerspectiveMatrix matrix = random_matrix(dice, is_perspective, source, size);
  const auto write = [=](const ImageView& from, const MutableImageView& to,
                         const Context& context) {
    return is_perspective
               ? warp_perspective(from, matrix, to, options, context)
               : warp_affine(from, {matrix.rows[0], matrix.rows[1]}, to, options, context);
  };
  const char* op = is_perspective ? "warp_perspective" : "warp_affine";
  return {op,
          describe(op, src) + " by " + detail::word_for(options.interpolation) + ", " +
              detail::word_for(options.border),
          picks || !is_float(type), runner(src, size, write),
          [=] { return reference::warp(src, matrix, size, options); }};
}

}  // namespace

Trial warp_trial(Dice& dice) {
  WarpOptions options{true, dice.up_to(Interpolation::bicubic), dice.up_to(Border::wrap),
                      dice.between(0, 127)};
  const bool picks = options.interpolation <= Interpolation::floor, is_perspective = dice.one_in(2);
  options.inverse = picks || dice.one_in(2);
  const Type type = picks ? dice.up_to(Type::f64) : any_of_four(dice);
  return warp_with(dice, type, is_perspective, options);
}

Trial f64_warp_trial(Dice& dice) {
  const WarpOptions options{dice.one_in(2),
                            dice.pick({Interpolation::bilinear, Interpolation::bicubic}),
                            dice.up_to(Border::wrap), dice.between(-900, 900) / 7.0};
  const bool is_perspective = dice.one_in(2);
  return warp_with(dice, Type::f64, is_perspective, options);
}

Trial move_trial(Dice& dice) {
  const Type type = dice.pick({Type::u8, Type::u8, Type::u16, Type::f32, dice.up_to(Type::f64)});
  const int kind = dice.between(0, 3);
  Shape shape = dice.shape(4);
  if (kind < 2 && dice.one_in(2)) {  // Enough for a block of a cache line a side.
    const int side = 64 / size_of(type) / shape.channels;
    shape = {dice.between(side, 2 * side + 3), dice.between(side, side + 20), shape.channels};
  }
  const Pixels src = dice.pixels(type, shape, true);
  const auto trial = [&](const char* op, const Pixels& expected, const Writer& write) {
    return Trial{op, describe(op, src), true, runner(src, expected.shape(), write),
                 [=] { return exactly(expected); }};
  };
  if (kind == 0) return trial("transpose", reference::transpose(src), transpose);
  if (kind == 1) {
    const int degrees = 90 * dice.between(-3, 5);
    return trial("rotate", reference::rotate(src, degrees), [=](auto from, auto to, auto context) {
      return rotate(from, to, {degrees}, context);
    });
  }
  if (kind == 2) {
    const FlipOptions options{!dice.one_in(4), dice.one_in(2)};
    return trial("flip", reference::flip(src, options), [=](auto from, auto to, auto context) {
      return flip(from, to, options, context);
    });
  }
  const auto margin = [&](int most) { return dice.pick({0, 1, dice.between(0, most)}); };
  const PadOptions options{margin(9),
                           margin(9),
                           margin(shape.height < 400 ? 90 : 1),
                           margin(shape.height < 400 ? 90 : 1),
                           dice.up_to(Border::wrap),
                           dice.between(0, 127)};
  return trial("pad", reference::pad(src, options),
               [=](auto from, auto to, auto context) { return pad(from, to, options, context); });
}

}  // namespace sylvite::test
