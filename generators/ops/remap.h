// dst(x, y) = src(map_x(x, y), map_y(x, y)).
#pragma once

#include "generators/ops/locate.h"
#include "generators/pipeline/image.h"

namespace sylvite::gen {

// remap()'s options.
struct Resampling {
  bool bilinear = true;
  Expr rounds_down;                // Otherwise the nearest pixel is found by rounding half to even.
  Expr replicate;                  // Otherwise the border is constant,
  std::vector<Expr> border_value;  // with this f32 for each of four channels.
};

Image remap(const Image& src, const Image& map_x, const Image& map_y, const Resampling& how);
// The same, but if `planned` from the images of a plan, whose offsets count pixels; see packed().
// One kernel does both, so that they round alike. It may read all of the images either way.
Image remap_or_follow_plan(const Image& src, const Image& map_x, const Image& map_y,
                           const std::vector<Image>& plan, const Expr& planned,
                           const Resampling& how);

}  // namespace sylvite::gen
