// Pipelines that the random ones do not reach. promises_test.cpp calls them.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using Halide::Expr;
using sylvite::Type;

namespace {

// Several outputs of several kinds, from one pass.
void defects(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u16, 1);
  const sp::Image golden = p.input("golden", Type::u16, 1);
  const sp::Number level = p.number("level");

  const sp::Image smooth = sp::convolve(frame, {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}, {.scale = 16});
  const sp::Image marks =
      sp::compare(sp::abs_diff(smooth, golden), level, sylvite::Comparison::greater);
  p.output("marks", marks);
  p.output("area", sp::count_non_zero(marks));
  p.output("slope",
           sp::map(Type::u8, {frame, sp::shift(frame, 1, 0)}, [](const Expr& a, const Expr& b) {
             return Halide::sqrt(Halide::cast<float>(Halide::absd(a, b)));
           }));
}

// A cut for a warp of a filtered image, and another for a statistic.
void twice_cut(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8);
  const sp::Image map_xy = p.input("map_xy", Type::f32, 2);
  const sp::Image warped = sp::remap(sp::convolve(frame, {{1, 1, 1}}, {.scale = 3}), map_xy);
  const sp::Statistic moments = sp::mean_std_dev(warped);
  p.output("bright", sp::threshold(warped, {.level = moments.at(0) + moments.at(1) / 2}));
}

// Float products that feed sums, and whole pixels of different channel counts.
void own_formula(sp::Pipeline& p) {
  const sp::Image rgb = p.input("rgb", Type::u16, 3);
  const sp::Image gain = p.input("gain", Type::f32);
  const sp::Number bias = p.number("bias");
  p.output("mixed",
           sp::map(Type::s32, {rgb, gain}, [&](const sp::Pixel& colour, const sp::Pixel& weight) {
             return sp::Pixel{colour[0] * weight[0] - colour[1] * weight[0],
                              colour[2] * weight[0] + Halide::cast<float>(bias.value())};
           }));
}

// Windows too large to share a GPU's memory.
void wide_windows(sp::Pipeline& p) {
  sp::Image image = p.input("frame", Type::f32, 4);
  for (int i = 0; i < 2; ++i) image = sp::shift(image, 15, -15, {sylvite::Border::reflect101});
  p.output("moved", image);
}

// A gather, a window and a fold, with no image between them.
void contrast(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8);
  const sp::Image map_xy = p.input("map_xy", Type::f32, 2);
  p.output("moments",
           sp::mean_std_dev(sp::convolve(sp::remap(frame, map_xy),
                                         {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}, {.scale = 16})));
}

// One gather guides another, as where a coarse map is first enlarged.
void composed_maps(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8);
  const sp::Image coarse = p.input("coarse", Type::f32, 2);
  p.output("warped", sp::remap(frame, sp::remap(coarse, p.input("map_xy", Type::f32, 2))));
}

}  // namespace

void define(sp::Pipeline& pipeline) {
  std::array{defects, twice_cut, own_formula, wide_windows, contrast, composed_maps}.at(
      pipeline.parameter("which"))(pipeline);
}
