// Measures how sharp a region is. The deviation of the Laplacian peaks at the best focus.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8, 3);
  const sp::Image region = p.input("region", Type::u8);

  const sp::Image detail =
      sp::convolve(sp::to_gray(frame), {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, Type::s16);
  p.output("moments", sp::mean_std_dev(detail, {.mask = region}));
}
