// One band of a 12-bit line scan, against the same band of a golden image. See inspect_scan.cpp.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image raw = p.input("raw", Type::u16), dark = p.input("dark", Type::u16),
                  gain = p.input("gain", Type::f32);
  const sp::Image golden = p.input("golden", Type::u16);
  const sp::Number shear = p.number("shear"), right = p.number("right"), down = p.number("down"),
                   level = p.number("level");

  const sp::Image flat =
      sp::convert(sp::multiply(sp::convert(sp::subtract(raw, dark), Type::f32), gain), Type::u16);
  const sp::Image aligned =
      sp::warp_affine(flat, {{1, shear, right}, {0, 1, down}}, {},
                      {.inverse = true, .border = sylvite::Border::replicate});
  const sp::Image differs =
      sp::compare(sp::abs_diff(aligned, golden), level, sylvite::Comparison::greater);
  p.output("marks", sp::morphology(differs, {.op = sylvite::MorphologyOp::open, .size = 3}));
}
