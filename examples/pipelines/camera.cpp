// From an NV12 frame to a detector's input: corrects the lens, measures the focus, and letterboxes.
#include "../camera.h"

#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using sylvite::Type;

void define(sp::Pipeline& p) {
  const sp::Image luma = p.input("luma", Type::u8);
  const sp::Image chroma = p.input("chroma", Type::u8, 2);
  const sp::Image map_x = p.input("map_x", Type::f32);
  const sp::Image map_y = p.input("map_y", Type::f32);

  const sp::Image flat = sp::remap(sp::yuv_to_rgb({luma, chroma}, {}), map_x, map_y);
  const sp::Image detail =
      sp::convolve(sp::to_gray(flat), {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, Type::s16);
  p.output("flat", flat);
  p.output("moments", sp::mean_std_dev(detail));
  p.output("planes", sp::preprocess(flat, Type::f32, {kDetectorSide, kDetectorSide},
                                    sylvite::TensorOrder::channels_first, kLetterbox));
}
