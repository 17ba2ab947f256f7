// Harris and Stephens' corner response, on the scale of OpenCV's cornerHarris(gray, 3, 3, 0.04).
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image gray = p.input("gray", Type::u8);

  const auto slope = [&](int dx, int dy) {
    return sp::convert(sp::sobel(gray, {.dx = dx, .dy = dy}), Type::f32,
                       {.scale = 1.0 / (4 * 255)});
  };
  const auto mean_product = [](const sp::Image& a, const sp::Image& b) {
    return sp::box_blur(sp::multiply(a, b), {.size = 3});
  };
  const sp::Image x = slope(1, 0), y = slope(0, 1);
  const sp::Image xx = mean_product(x, x), xy = mean_product(x, y), yy = mean_product(y, y);
  const sp::Image determinant = sp::subtract(sp::multiply(xx, yy), sp::multiply(xy, xy)),
                  trace = sp::add(xx, yy);
  p.output("response", sp::subtract(determinant, sp::multiply(trace, trace, {.scale = 0.04})));
}
