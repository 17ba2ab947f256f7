// dst(x, y) is the sum of the values, or of their squares, left of column x and above row y.
//
//   Types      u8, u16 or f32 to f64; integral() also takes u8 to s32 or u32
//   Channels   1
//   Size       dst is one wider and one higher than src
//
// s32 is refused for more than 8,421,504 pixels. u32 wraps, which keeps the sum of a box right.
// On CUDA, an integral needs no scratch and does not wait. docs/ops.md gives the accuracy.
#pragma once

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

Status integral(const ImageView& src, const MutableImageView& dst, const Context& context = {});
Status sqr_integral(const ImageView& src, const MutableImageView& dst, const Context& context = {});

}  // namespace sylvite
