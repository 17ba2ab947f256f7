// Moves a tensor's elements into blocks of four channels, or out of them.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

struct ReorderArguments {
  Halide::Func src;  // (element, row)
  bool to_blocks = true;
  bool channels_last = false;  // Of the side that is not in blocks.
  Halide::Expr batch, channels, width;
  Halide::Expr rows;  // Of one channel of one sample.
};

// A schedule's proposal. An item is one block's share of a piece of a row.
struct ReorderBlocking {
  int item_pixels = 0;
  int task_items = 0;
};

struct ReorderStages {
  Halide::Func output;  // (element, row), written by its update.
  Halide::RVar channel, pixel, item, task;
};

ReorderStages reorder(const ReorderArguments& in, const ReorderBlocking& blocking);

}  // namespace sylvite::gen
