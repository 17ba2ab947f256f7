// The ops that sample an image at other places: remap, the warps, and those that only move pixels.
#include "compiler/op_call.h"
#include "generators/ops/reals.h"
#include "generators/ops/remap.h"
#include "generators/ops/warp.h"
#include "ops/warp_rules.h"

namespace sylvite::pipeline {
namespace {

using Halide::Expr;
using Halide::Internal::make_bool;

Expr rounds_down(const RemapOptions& options) {
  return make_bool(options.interpolation == Interpolation::floor);
}

gen::Sampler sampler_for(const OpCall& call, const Image& src, const RemapOptions& options) {
  const ImageView like(nullptr, src.type(), {0, 0, src.channels()});
  call.require(detail::check_sampling({call.origin().op.c_str(), "src", like}, options));
  const bool is_floor = options.interpolation == Interpolation::floor;
  gen::Sampler how{is_floor ? Interpolation::nearest : options.interpolation,
                   static_cast<int>(options.border),
                   {}};
  for (int channel = 0; channel < 4; ++channel)
    how.border_value.push_back(
        gen::stored(call.stage().type(), Expr(options.border_value[channel])));
  return how;
}

Image remapped(const OpCall& call, const Image& src, const Image& sized, const gen::Image& map_x,
               const gen::Image& map_y, const RemapOptions& options) {
  const gen::Sampler how = sampler_for(call, src, options);
  const auto result = [&](const gen::Image& stage) {
    return call.graph().image_of(stage, sized.node()->sized_like, call.origin());
  };
  if (detail::has_plan_kernels(src.type(), options)) {
    return result(gen::remap(call.stage(), map_x, map_y,
                             {options.interpolation == Interpolation::bilinear,
                              rounds_down(options), make_bool(options.border == Border::replicate),
                              call.border(options.border, options.border_value).value}));
  }
  const auto formula = [=](const std::vector<Expr>& maps) {
    return std::vector{gen::by_map(maps[0], how.interpolation, rounds_down(options)),
                       gen::by_map(maps[1], how.interpolation, rounds_down(options))};
  };
  return result(gen::sample(call.stage(), {{map_x, map_y}, {}, formula}, how));
}

// `size` is a slot.
Image warped(const OpCall& call, const Image& src, const std::vector<Expr>& matrix, int size,
             const WarpOptions& options, bool is_perspective) {
  const RemapOptions sampling{options.interpolation, options.border, options.border_value};
  const gen::Coordinates coordinates =
      gen::by_matrix(call.stage(), call.graph().extent_of(size), matrix, make_bool(options.inverse),
                     make_bool(is_perspective), rounds_down(sampling));
  return call.graph().image_of(
      gen::sample(call.stage(), coordinates, sampler_for(call, src, sampling)), size,
      call.origin());
}

// A matrix of constants is checked here. Any other that is singular gives the border value.
Image by_rows(const OpCall& call, const Image& src, Matrix matrix, size_t rows, const Size& size,
              const WarpOptions& options) {
  const auto is_short = [](const std::vector<Number>& row) { return row.size() != 3; };
  if (matrix.size() != rows || std::any_of(matrix.begin(), matrix.end(), is_short))
    call.refuse("matrix must have " + std::to_string(rows) + " rows of 3 numbers");
  matrix.resize(3, {0, 0, 1});
  std::vector<Expr> entries;
  detail::Matrix constants = {};
  bool is_constant = true;
  for (size_t i = 0; i < constants.size(); ++i) {
    const auto constant =
        Halide::Internal::as_const_float(entries.emplace_back(matrix[i / 3][i % 3].value()));
    constants[i] = constant.value_or(0);
    is_constant = is_constant && constant;
  }
  if (is_constant) call.require(detail::check_matrix(call.origin().op.c_str(), constants));
  const bool keeps_size = size.width == 0 && size.height == 0;
  const int slot = keeps_size ? call.sized_like() : call.new_size(call.spelled(size));
  return warped(call, src, entries, slot, options, rows == 3);
}

Image moved(const OpCall& call, const Image& src, const Result<detail::Motion>& wanted) {
  call.require(wanted.status());
  const detail::Motion& motion = wanted.value();
  const gen::Extent from = call.graph().extent_of(call.sized_like());
  const auto matrix =
      motion.matrix(Halide::cast<double>(from.width), Halide::cast<double>(from.height));
  const ImageLayout more = motion.size_from({});
  const int size = motion.transposes ? call.new_size("ImageLayout{src.height(), src.width()}")
                   : more.width + more.height == 0
                       ? call.sized_like()
                       : call.new_size("ImageLayout{src.width() + " + std::to_string(more.width) +
                                       ", src.height() + " + std::to_string(more.height) + "}");
  return warped(call, src, {matrix.begin(), matrix.end()}, size,
                {true, Interpolation::nearest, motion.padding.border, motion.padding.border_value},
                false);
}

}  // namespace

Image remap(const Image& src, const Image& map_x, const Image& map_y, const RemapOptions& options,
            Where where) {
  const OpCall call("remap", where, "src", src);
  const gen::Image across = call.of_pixels("map_x", map_x, Type::f32, 1);
  const gen::Image down = call.of_pixels("map_y", map_y, Type::f32, 1);
  call.graph().require_same_size(map_y.node()->sized_like, map_x.node()->sized_like);
  return remapped(call, src, map_x, across, down, options);
}

Image remap(const Image& src, const Image& map_xy, const RemapOptions& options, Where where) {
  const OpCall call("remap", where, "src", src);
  const gen::Image both = call.of_pixels("map_xy", map_xy, Type::f32, 2);
  const auto along = [&](int axis) {
    return gen::mix_channels(both, {axis}, call.numbers("fill", 0));
  };
  return remapped(call, src, map_xy, along(0), along(1), options);
}

Image warp_affine(const Image& src, const Matrix& matrix, const Size& size,
                  const WarpOptions& options, Where where) {
  return by_rows({"warp_affine", where, "src", src}, src, matrix, 2, size, options);
}

Image warp_perspective(const Image& src, const Matrix& matrix, const Size& size,
                       const WarpOptions& options, Where where) {
  return by_rows({"warp_perspective", where, "src", src}, src, matrix, 3, size, options);
}

Image flip(const Image& src, const FlipOptions& options, Where where) {
  return moved({"flip", where, "src", src}, src,
               detail::Motion{options.horizontal, options.vertical});
}

Image transpose(const Image& src, Where where) {
  return moved({"transpose", where, "src", src}, src, detail::Motion{false, false, true});
}

Image rotate(const Image& src, const RotateOptions& options, Where where) {
  return moved({"rotate", where, "src", src}, src, detail::rotation("rotate", options));
}

Image pad(const Image& src, const PadOptions& options, Where where) {
  return moved({"pad", where, "src", src}, src, detail::padding("pad", options));
}

}  // namespace sylvite::pipeline
