#include <cmath>
#include <memory>

#include "case.h"
#include "inputs.h"
#include "peers/peers.h"
#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

// Where an output pixel comes from, along one axis: through a lens whose corners look past the
// source's, or turned by 30 degrees about the centre.
test::Pixels draw_map(bool lens, int axis, test::Shape size) {
  const double half_width = static_cast<double>(size.width - 1) / 2;
  const double half_height = static_cast<double>(size.height - 1) / 2;
  const double cosine = std::sqrt(3.0) / 2;
  return test::Pixels::from(Type::f32, {size.width, size.height}, [&](int64_t i) {
    const int64_t row = i / size.width;
    const double x = static_cast<double>(i % size.width) - half_width;
    const double y = static_cast<double>(row) - half_height;
    const double radius = (x * x + y * y) / (half_width * half_width + half_height * half_height);
    const double stretch = 0.9 + 0.15 * radius;
    if (axis == 0) return half_width + (lens ? x * stretch : x * cosine - y / 2);
    return half_height + (lens ? y * stretch : x / 2 + y * cosine);
  });
}

const test::Pixels& map_of(bool lens, int axis, test::Shape size) {
  return remembered((lens ? "lens " : "rotation ") + std::to_string(axis), size,
                    [=] { return draw_map(lens, axis, size); });
}

void prepare(Workload& workload, Type type, test::Shape shape, const RemapOptions& options,
             bool lens, bool planned) {
  const ImageView src = workload.add_input(random_pixels(type, shape));
  const ImageView map_x = workload.add_input(map_of(lens, 0, shape));
  const ImageView map_y = workload.add_input(map_of(lens, 1, shape));
  const MutableImageView dst = workload.add_output(type, shape);
  workload.call = [=](const Context& context) {
    test::require(remap(src, map_x, map_y, dst, options, context));
  };
  if (planned) {
    const auto plan = std::make_shared<Remap>(Remap::plan(src, map_x, map_y, options).value());
    workload.call = [=](const Context& context) { test::require(plan->run(src, dst, context)); };
    // The limit reads as many bytes as the plan holds.
    if (options.interpolation != Interpolation::bilinear) {
      workload.inputs.pop_back();
    } else if (type != Type::u8) {
      workload.add_input(map_of(lens, 0, shape));
    }
  }
  add_peers(workload, RemapCall{src, map_x, map_y, options, planned, dst});
}

}  // namespace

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
      const std::string label =
          std::string("remap/") + name(type) + "/c" + std::to_string(channels) +
          (bilinear ? "/bilinear" : "/nearest") + (constant ? "/constant" : "/undefined") +
          (lens ? "/lens" : "/rotation") + (planned ? "/planned/" : "/one_shot/");
      cases.push_back({"remap", label + name_of(size),
                       [=, type = type](Workload& workload) {
                         prepare(workload, type, shape, options, lens, planned);
                       },
                       planned ? "planned" : "one_shot"});
    }
  }
  return cases;
}

}  // namespace sylvite::perf
