// Counts the pixels that have changed between two frames.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u8);
  const sp::Image previous = p.input("previous", Type::u8);
  const sp::Number level = p.number("level");

  p.output("moved",
           sp::count_non_zero(sp::threshold(sp::abs_diff(frame, previous), {.level = level})));
}
