// How steep a colour frame is at each pixel, once its noise is smoothed away.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image smooth =
      sp::gaussian_blur(sp::to_gray(p.input("frame", Type::u8, 3)), {.size = 5});
  p.output("strength", sp::magnitude(sp::sobel(smooth, {.dx = 1}), sp::sobel(smooth, {.dy = 1}),
                                     Type::u8, {.norm = sylvite::Norm::l1}));
}
