// Sharpens a colour frame by adding half of what a blur would take from it.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8, 3);
  p.output("sharp", sp::add_weighted(frame, sp::gaussian_blur(frame, {.size = 7}),
                                     {.alpha = 1.5, .beta = -0.5}));
}
