// Folds a whole image to a few numbers, or each of its rows to a pixel: the one algorithm behind
// every statistic, on every device.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/fold/fold.h"
#include "generators/fold/tiling.h"

namespace sylvite::gen {

// How a kernel treats interleaved channels.
enum class Channels {
  one,     // The image has one, or has no mask and is folded as if it had.
  merged,  // One result over all of them.
  apart,   // One result for each.
};

struct FoldArguments {
  Halide::Func src;    // (element, y): a row's channels are interleaved along `element`.
  Halide::Func other;  // The same, for folds of a difference.
  Halide::Func mask;   // (x, y), or undefined.
  Channels mode = Channels::one;
  Halide::Expr row_length, height;
  Halide::Expr channels;
  Halide::Expr kept_channels;  // Under Channels::apart: `channels`, or 1 to merge them after all.
  Halide::Expr width, root;    // See Totals.
  Halide::Expr parts;          // If defined, each row is folded apart, to this many pixels.
  Halide::Expr divisor;        // Then see line_result().
};

// A stage that merges its input's first or second dimension down to `extent`.
struct MergeLevel {
  Halide::Func func;
  int extent = 1;
};

// What a step reads, by element of the unit.
struct UnitLoads {
  std::vector<Halide::Func> images;
  Halide::Func mask;
};

struct FoldStages {
  Halide::Var element{"element"}, lane{"lane"}, channel{"channel"}, slot{"slot"};
  Halide::Var block{"block"}, task{"task"}, index{"index"};

  UnitLoads whole;   // (element, column, row, slot, block)
  UnitLoads ragged;  // (element, row, slot, block): the row's last elements, new or not.
  Halide::Expr row_fills_unit;

  // (lane, slot, block). Update 0 steps through whole units, and update 1 through ragged ones.
  Halide::Func runs;
  Halide::RDom whole_steps;   // Member of the group, column, row.
  Halide::RDom ragged_steps;  // Member of the group, row.

  std::vector<MergeLevel> lane_merges;  // (lane, slot, block), down to a lane for each channel.
  Halide::Func slot_totals;             // (channel, slot, task)
  Halide::RDom task_blocks;
  std::vector<MergeLevel> slot_merges;    // (channel, slot, task), down to one slot.
  Halide::Func task_totals;               // (channel, task): the only stage that needs scratch.
  Halide::Func gathered;                  // (channel, slot)
  std::vector<MergeLevel> gather_merges;  // (channel, slot), down to one slot.
  Halide::Func results;                   // (channel)
  Halide::Func output;                    // (index): each result, for each channel.

  // Where rows are folded apart, there is nothing to gather. The output is (element, y), and its
  // update takes each task's totals: channel, task of a job, job.
  Halide::RDom place;

  int channel_extent = 1;  // 4 where channels stay apart, whatever their number.
};

FoldStages fold_whole_image(const Fold& fold, const FoldArguments& arguments,
                            const FoldBlocking& blocking);

}  // namespace sylvite::gen
