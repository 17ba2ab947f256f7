// Takes a sensor's dark current and uneven response out of a raw frame.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image frame = p.input("frame", Type::u16);
  const sp::Image dark = p.input("dark", Type::u16);
  const sp::Image gain = p.input("gain", Type::f32);

  const sp::Image signal = sp::convert(sp::subtract(frame, dark), Type::f32);
  p.output("flat", sp::convert(sp::multiply(signal, gain), Type::u8));
}
