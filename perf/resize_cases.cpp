#include <memory>

#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

constexpr std::array<ResizeOptions, 8> kMethods = {{{Interpolation::nearest},
                                                    {Interpolation::floor},
                                                    {Interpolation::bilinear},
                                                    {Interpolation::bicubic},
                                                    {Interpolation::area},
                                                    {Interpolation::bilinear, true},
                                                    {Interpolation::bicubic, true},
                                                    {Interpolation::lanczos, true}}};

Case resize_case(const Input& input, const ResizeOptions& options, test::Shape size, bool planned) {
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(input);
    const MutableImageView dst =
        workload.add_output(input.type, {size.width, size.height, input.shape.channels});
    const auto plan =
        std::make_shared<Resize>(Resize::plan(src, size.width, size.height, options).value());
    workload.call = [=](const Context& context) {
      test::require(planned ? plan->run(src, dst, context) : resize(src, dst, options, context));
    };
    add_peers(workload, ResizeCall{src, options, dst});
  };
  const std::string group = options.antialias ? "antialiased" : "plain";
  return {"resize",
          "resize/" + input.pixel_name() + "/" + detail::word_for(options.interpolation) + "/" +
              group + (planned ? "/planned" : "/one_shot") + "/to_" + name_of(size) + "/" +
              input.size_name(),
          prepare, group};
}

}  // namespace

std::vector<Case> resize_cases(test::Shape size, Breadth breadth) {
  std::vector<std::pair<Type, int>> pixels = {
      {Type::u8, 1}, {Type::u8, 3}, {Type::u8, 4}, {Type::u16, 1}, {Type::f32, 1}};
  if (breadth == Breadth::all_types) pixels.emplace_back(Type::s16, 1);
  const auto in_thirds = [&](int thirds) {
    return test::Shape{std::max<int64_t>(size.width * thirds / 3, 1),
                       std::max<int64_t>(size.height * thirds / 3, 1)};
  };
  std::vector<test::Shape> outputs = {in_thirds(2), in_thirds(1), {224, 224}};
  if (size.width * size.height <= int64_t{3840} * 2160) outputs.push_back(in_thirds(6));
  std::vector<Case> cases;
  for (const auto& [type, channels] : pixels) {
    for (const ResizeOptions& options : kMethods) {
      for (const test::Shape output : outputs)
        cases.push_back(
            resize_case({type, {size.width, size.height, channels}, Content::photograph}, options,
                        output, true));
    }
  }
  return cases;
}

Case draw_resize(test::Dice& dice) {
  const Input input =
      draw_input(dice, draw_type(dice, {Type::u8, Type::u16, Type::s16, Type::f32}), 4);
  const ResizeOptions options = kMethods[dice.one_in(3) ? 2 : dice.between(0, kMethods.size() - 1)];
  const int percent = dice.one_in(5) ? 50 : draw_by_octave(dice, 10, 250);
  const auto side = [&](int64_t from) {
    return std::clamp<int64_t>(from * percent / 100, 16, 4096);
  };
  test::Shape size{side(input.shape.width), side(input.shape.height)};
  if (dice.one_in(5)) size.width = size.height = dice.pick({112, 224, 416, 640});
  return resize_case(input, options, size, dice.one_in(2));
}

}  // namespace sylvite::perf
