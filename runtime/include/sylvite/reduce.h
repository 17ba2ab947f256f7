// Reduces an image to one row or to one column, with its channels kept apart, or a tensor along
// one axis.
//
//   Types      u8, s8, u16, s16, s32, f32, f64; dst is src's type, s32, f32 or f64
//   Channels   1 to 4
//
// A NaN propagates, through min and max too, and a line with nothing in it gives 0. On CUDA,
// reduce() uses scratch and does not wait. docs/ops.md gives the accuracy.
#pragma once

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/tensor.h"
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

enum class TensorAxis { batch, channels, depth, height, width };

struct ReduceTensorOptions {
  ReduceOp op = ReduceOp::sum;
  TensorAxis axis = TensorAxis::depth;
};

// dst has the shape and the order of src, but is 1 long on that axis. They may have any number of
// channels, in any order but nc4hw4, and their rows have no padding.
Status reduce_tensor(const TensorView& src, const MutableTensorView& dst,
                     const ReduceTensorOptions& options, const Context& context = {});

}  // namespace sylvite
