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
  bool splits_blocks = false;  // Whether whole blocks go first, with no test of each channel.
};

struct ReorderStages {
  struct Update {
    bool has_whole_blocks;
    Halide::RVar channel, pixel, item, task;
  };

  Halide::Func output;  // (element, row), written by its updates.
  std::vector<Update> updates;
};

ReorderStages store_in(TensorOrder order, const Tensor& tensor, const ReorderBlocking& blocking);

}  // namespace sylvite::gen
