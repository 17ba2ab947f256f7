#include <cmath>
#include <memory>

#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

struct Warp {
  bool lens;  // One whose corners look past the source's; or else a turn of 30 degrees.
  test::Shape output;
};

// Where an output pixel comes from, along one axis. The two images have one centre.
test::Pixels draw_map(const Warp& warp, int axis, test::Shape source) {
  const test::Shape size = warp.output;
  const double half_width = static_cast<double>(size.width - 1) / 2;
  const double half_height = static_cast<double>(size.height - 1) / 2;
  const double centre = static_cast<double>((axis == 0 ? source.width : source.height) - 1) / 2;
  const double cosine = std::sqrt(3.0) / 2;
  return test::Pixels::from(Type::f32, {size.width, size.height}, [&](int64_t i) {
    const int64_t row = i / size.width;
    const double x = static_cast<double>(i % size.width) - half_width;
    const double y = static_cast<double>(row) - half_height;
    const double radius = (x * x + y * y) / (half_width * half_width + half_height * half_height);
    const double stretch = 0.9 + 0.15 * radius;
    if (axis == 0) return centre + (warp.lens ? x * stretch : x * cosine - y / 2);
    return centre + (warp.lens ? y * stretch : x / 2 + y * cosine);
  });
}

const test::Pixels& map_of(const Warp& warp, int axis, test::Shape source) {
  return remembered((warp.lens ? "lens " : "rotation ") + std::to_string(axis) + name_of(source),
                    warp.output, [=] { return draw_map(warp, axis, source); });
}

void prepare(Workload& workload, const Input& input, const RemapOptions& options, const Warp& warp,
             bool planned) {
  const ImageView src = workload.add_input(input);
  const ImageView map_x = workload.add_input(map_of(warp, 0, input.shape));
  const ImageView map_y = workload.add_input(map_of(warp, 1, input.shape));
  const MutableImageView dst = workload.add_output(input.type, warp.output);
  workload.call = [=](const Context& context) {
    test::require(remap(src, map_x, map_y, dst, options, context));
  };
  const int block_rows = options.interpolation == Interpolation::bilinear ? 2 : 1;
  workload.arithmetic = {Arithmetic::fetches, dst.width() * dst.height() * block_rows};
  if (planned) {
    const auto plan = std::make_shared<Remap>(Remap::plan(src, map_x, map_y, options).value());
    workload.call = [=](const Context& context) { test::require(plan->run(src, dst, context)); };
    // The limit reads as many bytes as the plan holds.
    if (options.interpolation != Interpolation::bilinear) {
      workload.inputs.pop_back();
    } else if (input.type != Type::u8) {
      workload.add_input(map_of(warp, 0, input.shape));
    }
  }
  add_peers(workload, RemapCall{src, map_x, map_y, options, planned, dst});
}

Case remap_case(const Input& input, const RemapOptions& options, const Warp& warp, bool planned) {
  const std::string output = name_of(warp.output);
  const std::string timing = planned ? "planned" : "one_shot";
  const std::string label =
      std::string("remap/") + name(input.type) + "/c" + std::to_string(input.shape.channels) + "/" +
      detail::word_for(options.interpolation) + "/" + name_of(options.border) +
      (warp.lens ? "/lens/" : "/rotation/") + timing + "/" +
      (output == name_of(input.shape) ? "" : "to_" + output + "/") + input.size_name();
  return {"remap", label,
          [=](Workload& workload) { prepare(workload, input, options, warp, planned); }, timing};
}

}  // namespace

const test::Pixels& lens_map(test::Shape size, int axis) {
  return map_of({true, {size.width, size.height}}, axis, {size.width, size.height});
}

std::vector<Case> remap_cases(test::Shape size, Breadth breadth) {
  std::vector<std::pair<Type, int>> pixels = {
      {Type::u8, 1}, {Type::u8, 3}, {Type::u8, 4}, {Type::f32, 1}};
  for (const Type type : choose<Type>(breadth, {}, {Type::u8, Type::u16, Type::f32})) {
    for (int channels = 1; channels <= 4; ++channels) pixels.emplace_back(type, channels);
  }
  std::vector<Case> cases;
  for (const auto& [type, channels] : pixels) {
    const test::Shape shape{size.width, size.height, channels};
    for (int choices = 0; choices < 16; ++choices) {
      const bool bilinear = (choices & 8) != 0;
      const bool constant = (choices & 4) == 0;
      const bool lens = (choices & 2) == 0;
      const bool planned = (choices & 1) != 0;
      const RemapOptions options{bilinear ? Interpolation::bilinear : Interpolation::nearest,
                                 constant ? Border::constant : Border::undefined};
      cases.push_back(remap_case({type, shape}, options, {lens, shape}, planned));
    }
  }
  return cases;
}

Case draw_remap(test::Dice& dice) {
  const Input input = draw_input(dice, draw_type(dice, {Type::u8, Type::u16, Type::f32}), 4);
  const RemapOptions options{
      dice.weighted<Interpolation>(
          {{15, Interpolation::bilinear}, {4, Interpolation::nearest}, {1, Interpolation::floor}}),
      dice.weighted<Border>(
          {{6, Border::constant}, {3, Border::replicate}, {1, Border::undefined}})};
  Warp warp{!dice.one_in(3), input.shape};
  if (dice.one_in(5)) {  // A patch.
    warp.output.width = draw_by_octave(dice, 32, static_cast<int>(input.shape.width));
    warp.output.height = draw_by_octave(dice, 32, static_cast<int>(input.shape.height));
  }
  return remap_case(input, options, warp, dice.one_in(2));
}

}  // namespace sylvite::perf
