// Ops whose every element comes from the same element of their operands.
//
//   Types      u8, u16, s16, f32; dst has the type of a
//   Channels   1 to 4
//   Operands   b is an image like a, one number, or a number for each channel
//
// For an integer image, a number is first rounded half to even, but not saturated, and may not be
// NaN. Integer results are exact, and saturate. dst may be a or b itself. On CUDA, each op is one
// launch on the context's stream, needs no scratch and does not wait.
#pragma once

#include "sylvite/context.h"
#include "sylvite/numbers.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

// |a - b|
Status abs_diff(const ImageView& a, const ImageView& b, const MutableImageView& dst,
                const Context& context = {});
Status abs_diff(const ImageView& a, const Numbers& b, const MutableImageView& dst,
                const Context& context = {});

}  // namespace sylvite
