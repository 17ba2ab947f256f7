// The loops that store a tensor in another order than it was loaded in, four channels at a time.
#pragma once

#include "generators/pipeline/tensor.h"
#include "sylvite/tensor.h"

namespace sylvite::gen {

// The tensor in `rows`, an image of one channel, with the size of `shape`.
Tensor loaded_in(TensorOrder order, const Image& rows, const Tensor& shape);

// A schedule's proposal. An item is one block's share of a piece of a row.
struct ReorderBlocking {
  int item_pixels = 0;
  int task_items = 0;
};

struct ReorderStages {
  Halide::Func output;  // (element, row), written by its update.
  Halide::RVar channel, pixel, item, task;
};

ReorderStages store_in(TensorOrder order, const Tensor& tensor, const ReorderBlocking& blocking);

}  // namespace sylvite::gen
