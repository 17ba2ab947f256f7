// Reduces an image to one row or to one column, with its channels kept apart.
//
//   Types      u8, s8, u16, s16, s32, f32, f64; dst is src's type, s32, f32 or f64
//   Channels   1 to 4
//
// A NaN propagates, through min and max too, and a line with nothing in it gives 0. On CUDA,
// reduce() uses scratch and does not wait. docs/ops.md gives the accuracy.
#pragma once

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

enum class ReduceOp { sum, avg, min, max };

enum class ReduceTo {
  row,     // dst is as wide as src, and 1 high.
  column,  // dst is 1 wide, and as high as src.
};

struct ReduceOptions {
  ReduceOp op = ReduceOp::sum;
  ReduceTo to = ReduceTo::row;
};

Status reduce(const ImageView& src, const MutableImageView& dst, const ReduceOptions& options = {},
              const Context& context = {});

}  // namespace sylvite
