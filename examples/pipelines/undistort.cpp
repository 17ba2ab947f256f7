// Corrects a lens, and leaves a smooth grey image to track features in.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8, 3);
  const sp::Image map_x = p.input("map_x", Type::f32);
  const sp::Image map_y = p.input("map_y", Type::f32);

  const sp::Taps binomial = {
      {1, 4, 6, 4, 1}, {4, 16, 24, 16, 4}, {6, 24, 36, 24, 6}, {4, 16, 24, 16, 4}, {1, 4, 6, 4, 1}};
  const sp::Image gray = sp::to_gray(sp::remap(frame, map_x, map_y));
  p.output("smooth", sp::convolve(gray, binomial,
                                  {.scale = 256, .rounding = sylvite::Rounding::nearest_even}));
}
