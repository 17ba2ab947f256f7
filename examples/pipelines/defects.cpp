// Marks where a part differs from a golden one by more than specks, and counts those pixels.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u16, 1);
  const sp::Image golden = p.input("golden", Type::u16, 1);
  const sp::Number level = p.number("level");

  const sp::Image error = sp::abs_diff(sp::gaussian_blur(frame, {.size = 5}), golden);
  const sp::Image marks =
      sp::erode(sp::compare(error, level, sylvite::Comparison::greater), {.size = 3});
  p.output("marks", marks);
  p.output("area", sp::count_non_zero(marks));
}
