// Each case is a mistake. Its comment is how the message must go on, after this file and that line.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using Halide::Expr;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image gray = p.input("gray", Type::u8), rgb = p.input("rgb", Type::u8, 3),
                  real = p.input("real", Type::f64);
  for (const sp::Image& image : {gray, rgb, real})
    p.output("copy" + std::to_string(size_of(image.type()) + image.channels()), image);
  const Halide::Var stray("stray");
  // clang-format off
  switch (p.parameter("mistake")) {
    case 1: sp::add(real, real); break;  // add: a is f64; it must be u8, u16, s16 or f32
    case 2: sp::abs_diff(gray, rgb); break;  // abs_diff: b has 3 channels, but a has 1
    case 3: sp::subtract(gray, real); break;  // subtract: b is f64, but a is u8
    case 4: p.input("golden", Type::u8); break;  // input: no output depends on golden
    case 5: sp::add(gray, p.number("level")); break;  // number: no output depends on level
    case 6: p.table("curve", Type::u8); break;  // table: no output depends on curve
    case 7: sp::add(rgb, {1, 2}); break;  // add: b has 2 numbers, but a has 3 channels
    case 8: sp::add(gray, NAN); break;  // add: b is NaN, but a is u8
    case 9: sp::count_non_zero(rgb); break;  // count_non_zero: src has 3 channels; it must have 1
    case 10: sp::sum(gray, {rgb}); break;  // sum: mask is u8 with 3 channels; it must be u8 with 1
    case 11: sp::to_gray(gray); break;  // to_gray: src has 1 channels, but the order rgb has 3
    case 12: sp::convolve(gray, {{1, 2}, {3}}); break;  // convolve: a row of taps has 1, and the first 2
    case 13: sp::convolve(gray, {{HUGE_VAL}}); break;  // convolve: taps has inf; for an integer image each must be finite
    case 14: sp::convolve(gray, {{1}}, Type::u16); break;  // convolve: the result's type is u16; it must be u8, s16 or f32
    case 15: sp::convolve(gray, sp::Taps(31, std::vector(31, 32767.0))); break;  // convolve: taps could sum to
    case 16: sp::remap(gray, gray, gray); break;  // remap: map_x is u8 with 1 channels; it must be f32 with 1
    case 17: sp::shift(gray, 0, 16); break;  // shift: down is 16; it must be -15 to 15
    case 18: sp::map(Type::u8, {gray, rgb}, std::plus<Expr>()); break;  // map: input 1 has 3 channels, but input 0 has 1
    case 19: sp::map(Type::u8, {gray}, [&](const Expr& a) { return a + stray; }); break;  // map: the formula reads 'stray'
    case 20: sp::map(Type::u8, {gray}, [](const Expr& a) { return a + 300; }); break;  // map: Halide refuses the formula.
    case 21: sp::add(sp::Image(), 1); break;  // add: a is an Image that nothing was assigned to
    case 22: p.output("gray", gray); break;  // the name 'gray' was already given at
    case 23: p.output("lambda", gray); break;  // the name 'lambda' is reserved
    case 24: p.output("my marks", gray); break;  // the name 'my marks' must be a letter and then
    case 25: p.input("many", Type::u8, 5); break;  // input: many has 5 channels; images have 1 to 4
    case 26: sp::min_max(gray).at(2); break;  // min_max has 2 values, so there is none at 2
    case 27: sp::mix_channels(rgb, {{3}}); break;  // mix_channels: channels has 3; each must be 0 to 2
    case 28: p.parameter("size"); break;  // parameter: sylvite_add_pipeline() has no size=NUMBER
    case 29: sp::reduce(gray, Type::u16); break;  // reduce: the result's type is u16; it must be u8, s32, f32 or f64
    case 30: sp::warp_affine(gray, {{1, 2, 0}, {2, 4, 0}}); break;  // warp_affine: matrix is singular
    case 31: sp::warp_perspective(gray, {{1, 0, 0}, {0, 1, 0}}); break;  // warp_perspective: matrix must have 3 rows of 3
    case 32: sp::resize(gray, {0, 5}); break;  // resize: size is 0x5
    case 33: sp::rotate(gray, {45}); break;  // rotate: options.degrees is 45
    case 34: sp::yuv_to_rgb({gray}, {}); break;  // yuv_to_rgb: src has 1 planes, but nv12 has 2
    case 35: sp::preprocess(rgb, Type::f32, {8, 8}, {}, {.std = 0}); break;  // preprocess: options.std has 0
    case 36: sp::gaussian_blur(gray, {.size = 4}); break;  // gaussian_blur: options.size is 4; it must be odd
    case 37: sp::erode(gray, {.element = {{0, 0}}}); break;  // erode: element is empty
    case 38: sp::histogram(gray, {.low = 5, .high = 5}); break;  // histogram: options.low is 5 and options.high 5
    default: p.output("flat", sp::normalize(sp::remap(sp::convolve(gray, {{1, 1}}), sp::convert(sp::mix_channels(rgb, {{0, 1}}), Type::f32))));
  }
  // clang-format on
}
