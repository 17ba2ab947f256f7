// The families colour and preprocess.
#include "peers/peers.h"
#include "support/frame.h"
#include "support/tensor.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

using test::Pixels;
using test::Shape;

Shape even(Shape size) {
  return {size.width + size.width % 2, size.height + size.height % 2};
}

Shape in_one_piece(PixelFormat format, Shape size) {
  return test::is_planar(format) ? Shape{size.width, size.height / 2 * 3}
                                 : test::plane_shapes(format, size)[0];
}

// A photograph whose colours are all within RGB's gamut.
Pixels draw_frame(PixelFormat format, Shape size) {
  const Shape shape = in_one_piece(format, size);
  const Pixels& shades = Input{Type::u8, shape, Content::photograph}.pixels();
  if (!test::is_yuv(format)) return shades;
  return Pixels::from(Type::u8, shape, [&](int64_t i) {
    const bool is_luma = test::is_planar(format) ? i < size.width * size.height
                                                 : (i % 2 == 0) == (format == PixelFormat::yuyv);
    return std::floor(is_luma ? 64 + shades[i] / 2 : 112 + shades[i] / 8);
  });
}

const Pixels& frame_of(PixelFormat format, Shape size) {
  return remembered(detail::word_for(format), size, [&] { return draw_frame(format, size); });
}

Case colour_case(bool makes_rgb, PixelFormat format, ChannelOrder order, Shape size) {
  const auto prepare = [=](Workload& workload) {
    const PixelFormat colours = order >= ChannelOrder::rgba ? PixelFormat::rgba : PixelFormat::rgb;
    const ImageView src = workload.add_input(frame_of(makes_rgb ? format : colours, size));
    const MutableImageView dst =
        workload.add_output(Type::u8, in_one_piece(makes_rgb ? colours : format, size));
    const YuvOptions options{format, YuvMatrix::bt601, false, order};
    workload.call = [=](const Context& context) {
      test::require(makes_rgb ? yuv_to_rgb(src, dst, options, context)
                              : rgb_to_yuv(src, dst, options, context));
    };
    add_peers(workload, ColourCall{makes_rgb, src, options, dst});
  };
  const std::string op = makes_rgb ? "yuv_to_rgb" : "rgb_to_yuv";
  return {"colour",
          op + "/" + detail::word_for(format) + "/" + detail::word_for(order) + "/" + name_of(size),
          prepare, op};
}

// Boxes of a tenth to two fifths of the frame's height a side, all over it.
std::vector<Rect> boxes(int count, Shape frame) {
  test::Dice dice(1);
  std::vector<Rect> regions;
  const auto shorter = static_cast<int>(std::min(frame.width, frame.height));
  for (int i = 0; i < count; ++i) {
    const int width = 1 + shorter * dice.between(10, 40) / 100,
              height = 1 + shorter * dice.between(10, 40) / 100;
    regions.push_back({dice.between(0, static_cast<int>(frame.width) - width),
                       dice.between(0, static_cast<int>(frame.height) - height), width, height});
  }
  return regions;
}

struct Network {
  PixelFormat format;
  Fit fit;
  int side;
  bool antialias = false;
  int regions = 0;
};

Case preprocess_case(const Network& network, Type type, Shape size) {
  const auto prepare = [=](Workload& workload) {
    PreprocessOptions options{network.format,
                              PreprocessOrder::rgb,
                              network.fit,
                              network.fit == Fit::crop ? network.side * 8 / 7 : 0,
                              Interpolation::bilinear,
                              network.antialias,
                              114};
    if (test::is_float(type)) {
      options.scale = 1 / 255.0;
      options.mean = {0.485, 0.456, 0.406};
      options.std = {0.229, 0.224, 0.225};
    }
    const ImageView frame = workload.add_input(frame_of(network.format, size));
    const std::vector<Rect> regions = network.regions > 0
                                          ? boxes(network.regions, size)
                                          : std::vector{Rect{0, 0, size.width, size.height}};
    const TensorShape shape(regions.size(), 3, network.side, network.side);
    const MutableTensorView dst = test::as_tensor(
        workload.add_output(type, test::storage_shape(shape)), shape, TensorOrder::channels_first);
    workload.call = [=](const Context& context) {
      test::require(preprocess(frame, regions, dst, options, context));
    };
    add_peers(workload, PreprocessCall{frame, regions, options, dst});
  };
  return {"preprocess",
          std::string("preprocess/") + detail::word_for(network.format) + "/" + name(type) + "/" +
              detail::word_for(network.fit) + (network.antialias ? "/antialiased" : "") +
              (network.regions > 0 ? "/" + std::to_string(network.regions) + "_regions" : "") +
              "/to_" + name_of({network.side, network.side}) + "/" + name_of(size),
          prepare};
}

}  // namespace

std::vector<Case> colour_cases(Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const bool makes_rgb : {true, false}) {
    for (int format = 0;
         format <= static_cast<int>(makes_rgb ? PixelFormat::uyvy : PixelFormat::i420); ++format) {
      for (const ChannelOrder order : choose<ChannelOrder>(
               breadth, {ChannelOrder::rgb, ChannelOrder::bgra},
               {ChannelOrder::rgb, ChannelOrder::bgr, ChannelOrder::rgba, ChannelOrder::bgra}))
        cases.push_back(
            colour_case(makes_rgb, static_cast<PixelFormat>(format), order, even(size)));
    }
  }
  return cases;
}

std::vector<Case> preprocess_cases(Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const Network& network : {Network{PixelFormat::nv12, Fit::letterbox, 640},
                                 {PixelFormat::bgr, Fit::letterbox, 640},
                                 {PixelFormat::rgb, Fit::crop, 224, true},
                                 {PixelFormat::bgr, Fit::stretch, 112, false, 32}}) {
    for (const Type type :
         choose<Type>(breadth, {Type::f32, Type::f16}, {Type::f32, Type::f16, Type::u8, Type::s8}))
      cases.push_back(preprocess_case(network, type, even(size)));
  }
  return cases;
}

Case draw_colour(test::Dice& dice) {
  const Shape size = even(draw_input(dice, Type::u8, 1).shape);
  const bool makes_rgb = !dice.one_in(3);
  const PixelFormat format = dice.up_to(makes_rgb ? PixelFormat::uyvy : PixelFormat::i420);
  return colour_case(makes_rgb, format, dice.up_to(ChannelOrder::bgra), size);
}

Case draw_preprocess(test::Dice& dice) {
  const int width = draw_by_octave(dice, 320, 4096);
  const Shape size = even({width, width * dice.between(50, 100) / 100});
  Network network{dice.pick({PixelFormat::nv12, PixelFormat::bgr, PixelFormat::rgb,
                             PixelFormat::i420, PixelFormat::yuyv, PixelFormat::bgra}),
                  dice.up_to(Fit::crop), dice.pick({96, 224, 300, 416, 640})};
  if (network.side < 300 && dice.one_in(2)) network.regions = draw_by_octave(dice, 1, 64);
  return preprocess_case(network, dice.pick({Type::f32, Type::f32, Type::f16, Type::u8}), size);
}

}  // namespace sylvite::perf
