// The loops that fold a whole image to a few numbers, or each of its rows to a pixel.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/pipeline/fold.h"
#include "schedules/nests/fold_tiling.h"

namespace sylvite::gen {

// How a kernel treats interleaved channels.
enum class Channels {
  one,     // The image has one, or has no mask and is folded as if it had.
  merged,  // One result over all of them.
  apart,   // One result for each.
};

struct FoldProblem {
  explicit FoldProblem(const Statistic& whole);
  // Each row is folded apart, to `row_parts` pixels.
  FoldProblem(const LineStatistic& line, const Expr& row_parts);

  const Fold& fold() const { return *statistic.fold; }
  Type element() const { return sources.front().type(); }
  State narrow_state() const { return fold().start(cast(statistic.terms.type(), 0)); }

  // Lanes this far apart hold the same channel.
  int period() const {
    if (mode != Channels::apart) return 1;
    return has_even_channels ? 4 : has_three_channels ? 3 : kPeriodOfAnyChannels;
  }
  static constexpr int kPeriodOfAnyChannels = 12;

  Statistic statistic;
  Channels mode = Channels::one;
  Expr row_length, height;
  Expr channels;               // 1 under Channels::one.
  std::vector<Image> sources;  // What a step loads.
  // What a kernel that keeps the channels apart may know of them. The first is with no mask.
  bool has_even_channels = false, has_three_channels = false;
  Expr parts;
  std::function<Expr(const Expr&)> finish_row;
};

// A stage that merges its input's first or second dimension down to `extent`.
struct MergeLevel {
  Halide::Func func;
  int extent = 1;
};

// What a step reads, by element of the unit.
struct UnitLoads {
  std::vector<Halide::Func> images;  // For each source.
  Halide::Func mask;
  // If there are any, the same elements with each lane's group side by side.
  std::vector<Halide::Func> regrouped;
};

struct FoldStages {
  Halide::Var element{"element"}, lane{"lane"}, channel{"channel"}, slot{"slot"};
  Halide::Var block{"block"}, task{"task"}, index{"index"};

  UnitLoads whole;            // (element, column, row, slot, block)
  UnitLoads ragged;           // (element, row, slot, block): the row's last elements, new or not.
  Halide::Func last_of_mask;  // (pixel, row, slot, block): a unit's worth, where loads are masked.
  Halide::Func regrouped_news;  // (element): which of those count, if they are regrouped.
  Halide::Expr row_fills_unit, row_fills_piece;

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

FoldStages fold_by_blocks(const FoldProblem& problem, const FoldBlocking& blocking);

}  // namespace sylvite::gen
