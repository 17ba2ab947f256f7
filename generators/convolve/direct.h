// The same correlation for taps of a constant height, a block of registers at a time. A block reads
// the source where it lies, and is staged only if it reaches a border.
#pragma once

#include <Halide.h>

#include "generators/convolve/convolve.h"

namespace sylvite::gen {

// A schedule's proposal. No integer result depends on it.
struct DirectBlocking {
  int width = 0;  // Of a block, in elements.
  int rows = 0;
  int task_elements = 0;
  bool signs_bytes = false;
};

// `block` stands for (block_x, block_y). For dot products of bytes, a lane takes two or four
// neighbouring elements, each in a phase of its own, so that every load is already in the order
// that they want.
struct DirectStages {
  Halide::Var lane{"lane"}, phase{"phase"}, row{"row"}, block_x{"block_x"}, block_y{"block_y"};

  int phases = 1;
  Halide::Func spread_taps;  // Bytes: (element, row), with zeros under the other channels.
  Bordered bordered;         // (lane, row, block)
  // (lane, row, phase, block): the pass along rows if separable, or else the sums. Update 0 reads
  // the source, and update 1 the staged block. Their RVars are member, row of taps, step along,
  // once.
  Halide::Func sums;
  int sum_rows = 0;
  Halide::Func words;    // Bytes: (lane, row, block), with the results of neighbours in one word.
  Halide::Func results;  // (lane, row, block)
  Halide::Func output;   // (element, y), written by its update.
  struct {
    Halide::RVar lane, row, block_x, block_y, task;
  } place;
};

DirectStages convolve_direct(const ConvolveArguments& arguments, const DirectBlocking& blocking);

}  // namespace sylvite::gen
