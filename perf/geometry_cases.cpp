// The warps, and the ops that only move pixels.
#include <cmath>

#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

// A turn about the centre. With perspective, one corner is also a fifth further away.
PerspectiveMatrix turn(test::Shape size, int degrees, bool is_perspective) {
  const double cosine = std::cos(degrees * M_PI / 180), sine = std::sin(degrees * M_PI / 180);
  const double x = static_cast<double>(size.width) / 2, y = static_cast<double>(size.height) / 2;
  return {{cosine, -sine, x - cosine * x + sine * y},
          {sine, cosine, y - sine * x - cosine * y},
          is_perspective ? MatrixRow{0.05 / x, 0.05 / y, 0.9} : MatrixRow{0, 0, 1}};
}

Case warp_case(const Input& input, bool is_perspective, int degrees, const WarpOptions& options) {
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(input);
    const MutableImageView dst = workload.add_output(input.type, input.shape);
    const PerspectiveMatrix matrix = turn(input.shape, degrees, is_perspective);
    workload.call = [=](const Context& context) {
      test::require(is_perspective ? warp_perspective(src, matrix, dst, options, context)
                                   : warp_affine(src, {matrix.rows[0], matrix.rows[1]}, dst,
                                                 options, context));
    };
    add_peers(workload, WarpCall{src, matrix, is_perspective, options, dst});
  };
  return {"geometry",
          (is_perspective ? "warp_perspective/" : "warp_affine/") + input.pixel_name() + "/" +
              detail::word_for(options.interpolation) + "/" + name_of(options.border) + "/" +
              std::to_string(degrees) + "_degrees/" + input.size_name(),
          prepare, "warps"};
}

struct Move {
  std::string op, detail;
  MoveOptions options;
};

const std::vector<Move>& moves() {
  static const std::vector<Move> kMoves = {
      {"transpose", "", {}},
      {"rotate", "90/", RotateOptions{90}},
      {"rotate", "180/", RotateOptions{180}},
      {"rotate", "270/", RotateOptions{270}},
      {"flip", "horizontal/", FlipOptions{true, false}},
      {"flip", "vertical/", FlipOptions{false, true}},
      {"pad", "constant/", PadOptions{20, 20, 12, 12}},
      {"pad", "reflect101/", PadOptions{20, 20, 12, 12, Border::reflect101}}};
  return kMoves;
}

Status run(const MoveOptions& options, const ImageView& src, const MutableImageView& dst,
           const Context& context) {
  if (const auto* own = std::get_if<FlipOptions>(&options)) return flip(src, dst, *own, context);
  if (const auto* own = std::get_if<RotateOptions>(&options))
    return rotate(src, dst, *own, context);
  if (const auto* own = std::get_if<PadOptions>(&options)) return pad(src, dst, *own, context);
  return transpose(src, dst, context);
}

Case move_case(const Input& input, const Move& move) {
  const bool turns = move.op == "transpose" || (move.op == "rotate" && move.detail != "180/");
  const auto prepare = [=](Workload& workload) {
    test::Shape shape = input.shape;
    if (turns) std::swap(shape.width, shape.height);
    if (const auto* margins = std::get_if<PadOptions>(&move.options)) {
      shape.width += margins->left + margins->right;
      shape.height += margins->top + margins->bottom;
    }
    const ImageView src = workload.add_input(input);
    const MutableImageView dst = workload.add_output(input.type, shape);
    workload.call = [=](const Context& context) {
      test::require(run(move.options, src, dst, context));
    };
    add_peers(workload, MoveCall{src, move.options, dst});
  };
  return {"geometry", move.op + "/" + input.pixel_name() + "/" + move.detail + input.size_name(),
          prepare, turns || move.op == "rotate" ? "rotations" : "flip and pad"};
}

}  // namespace

std::vector<Case> geometry_cases(test::Shape size, Breadth breadth) {
  std::vector<std::pair<Type, int>> pixels = {
      {Type::u8, 1}, {Type::u8, 3}, {Type::u16, 1}, {Type::f32, 1}};
  for (const Type type : choose<Type>(breadth, {}, {Type::u8, Type::u16, Type::f32})) {
    for (int channels = 2; channels <= 4; ++channels) pixels.emplace_back(type, channels);
  }
  std::vector<Case> cases;
  for (const auto& [type, channels] : pixels) {
    const Input input{type, {size.width, size.height, channels}, Content::photograph};
    for (const Interpolation method :
         {Interpolation::nearest, Interpolation::bilinear, Interpolation::bicubic}) {
      for (const bool is_perspective : {false, true})
        cases.push_back(warp_case(input, is_perspective, 10, {true, method}));
    }
    for (const Move& move : moves()) cases.push_back(move_case(input, move));
  }
  return cases;
}

Case draw_geometry(test::Dice& dice) {
  const Input input =
      draw_input(dice, draw_type(dice, {Type::u8, Type::u16, Type::s16, Type::f32}), 4);
  if (dice.one_in(2))
    return move_case(input, moves()[dice.between(0, static_cast<int>(moves().size()) - 1)]);
  const WarpOptions options{
      true,
      dice.weighted<Interpolation>(
          {{6, Interpolation::bilinear}, {2, Interpolation::nearest}, {2, Interpolation::bicubic}}),
      dice.weighted<Border>(
          {{6, Border::constant}, {3, Border::replicate}, {1, Border::reflect101}})};
  const int degrees = draw_by_octave(dice, 1, 179);
  return warp_case(input, dice.one_in(3), degrees, options);
}

}  // namespace sylvite::perf
