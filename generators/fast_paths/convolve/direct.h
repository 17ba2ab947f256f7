// Convolution by taps of a constant height, a block of registers at a time. A block reads
// the source where it lies, and is staged only if it reaches a border.
#pragma once

#include <Halide.h>

#include "generators/fast_paths/convolve/arguments.h"

namespace sylvite::gen {

// A schedule's proposal. No integer result depends on it.
struct DirectBlocking {
  int width = 0;  // Of a block, in elements.
  int rows = 0;
  int task_elements = 0;
  bool signs_bytes = false;
};

// `block` stands for (block_x, block_y). For dot products of bytes, a block's elements are dealt
// among two or four phases. With each lane's elements neighbours, every load is already in the
// order that the products want, and other channels meet taps of zero. Where the channels are a
// constant, a shuffle within each 16 bytes picks one channel's elements instead.
struct DirectStages {
  Halide::Var lane{"lane"}, phase{"phase"}, row{"row"}, step{"step"};
  Halide::Var block_x{"block_x"}, block_y{"block_y"};

  int phases = 1;
  Halide::Func spread_taps;  // Bytes: (element, row), with zeros under the other channels.
  // Where elements are picked: (lane, row, phase, step, block), from the source and the staged
  // block.
  std::vector<Halide::Func> loads;
  Bordered bordered;  // (lane, row, block)
  // (lane, row, phase, block): the pass along rows if separable, or else the sums. Update 0 reads
  // the source, and update 1 the staged block. Their RVars are member, row of taps, step along,
  // once.
  Halide::Func sums;
  int sum_rows = 0;
  // Bytes: (lane, row, block). The phases' results go two to a word, until they are a row's
  // elements. Shifts do that in fewer instructions than narrowing each phase and then shuffling.
  std::vector<std::pair<Halide::Func, int>> packing;  // With its lanes.
  Halide::Func results;                               // (lane, row, block)
  Halide::Func output;                                // (element, y), written by its update.
  struct {
    Halide::RVar lane, row, block_x, block_y, task;
  } place;
};

DirectStages convolve_direct(const ConvolveArguments& arguments, const DirectBlocking& blocking);

}  // namespace sylvite::gen
