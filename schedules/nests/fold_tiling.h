// How an image is cut up for a fold. Nothing here depends on the number of threads, which is why
// floating-point results do not either.
//
//   unit   the elements of a row that a slot takes in one step; a row's last may be ragged
//   slot   one stream of steps: the only one on a CPU, a thread on a GPU
//   block  what the slots cover in one run: a band of whole rows, or a segment of one
//   task   consecutive blocks: a piece of work for a CPU thread, a CUDA thread block
#pragma once

#include <Halide.h>

#include <functional>

namespace sylvite::gen {

// A schedule's proposal. The algorithm caps its runs at the fold's bound.
struct FoldBlocking {
  int lanes = 1;  // Accumulators in a slot. Whole pixels of any size, where channels stay apart.
  int group = 1;  // Neighbouring elements that feed one lane in one step.
  int batch = 1;  // Times that a step goes across the lanes; at most the fold's max_batch().
  int slots = 1;  // A power of two.
  int min_row_slots = 1;  // How many slots should read side by side along a row.
  int task_steps = 1;     // The fewest steps that make a task worth starting; a power of two.
  int max_tasks = 256;
  // A row that is shorter than a unit is read in pieces of so many elements: a power of two, and 1
  // unless the image counts as one channel.
  int piece = 1;
  // Whether such a row is instead read by one load that leaves out the elements before it.
  bool masks_loads = false;
  // Whether a step branches to the way of spreading its mask over so many channels.
  bool branches_on_channels = false;
  // Whether a unit is first shuffled, so that each lane's group lies side by side.
  bool regroups = false;
  // If a row's whole units interleave: where an element of one lies, in a row whose units have this
  // length and whose pixels these channels. A unit's elements keep their order and their channels.
  std::function<Halide::Expr(const Halide::Expr& unit, const Halide::Expr& element, int length,
                             const Halide::Expr& channels)>
      place = {};

  int unit() const { return lanes * group * batch; }
};

class Tiling {
 public:
  // `row_length` is in elements. `max_steps`, a power of two, bounds a slot's steps in a block.
  Tiling(const Halide::Expr& row_length, const Halide::Expr& height, const FoldBlocking& blocking,
         int max_steps);
  // Instead, each task is one of this many parts of one row.
  Tiling(const Halide::Expr& row_length, const Halide::Expr& height, const FoldBlocking& blocking,
         int max_steps, const Halide::Expr& parts);

  // One slot's share of one block: at step (column, row) it takes unit(column) of y(row).
  struct Share {
    Halide::Expr first_unit, first_y;
    Halide::Expr unit_stride, y_stride;
    Halide::Expr rows, whole_columns;
    Halide::Expr ragged_rows;  // `rows` if the column after those is a ragged unit, or else 0.

    Halide::Expr unit(const Halide::Expr& column) const {
      return first_unit + column * unit_stride;
    }
    Halide::Expr y(const Halide::Expr& row) const { return first_y + row * y_stride; }
  };
  Share share(const Halide::Expr& slot, const Halide::Expr& block) const;

  Halide::Expr ragged;                   // Elements in a row's last unit, or 0 if it is whole.
  Halide::Expr max_columns, max_rows;    // Of a share: powers of two,
  Halide::Expr column_shift, row_shift;  // and their logarithms.
  Halide::Expr blocks, blocks_per_task, tasks;

 private:
  Halide::Expr height_, whole_units_;
  Halide::Expr across_shift_, down_shift_;  // The slots form a grid with these powers of two.
  Halide::Expr segments_;
};

}  // namespace sylvite::gen
