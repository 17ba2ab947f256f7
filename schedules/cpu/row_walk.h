// The outer loops of resampling on a CPU a row at a time, with no tile.
//
//   strip  the outputs of a row whose weights are spread out in one table
//   band   a task's rows of a strip
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

class RowWalk {
 public:
  // Strips are as wide as each other, but start on a group, so one may be this many pixels wider.
  static constexpr int kMostExtraPixels = 8;

  struct Band {
    Expr task, tasks, top, rows;
  };
  using OutputBody = std::function<void(const Expr& index, const WeightTable::Taps&)>;

  // No window may have over kTapsInRun taps.
  RowWalk(Code& code, const ResampleJob& job, PlannedWeights plan, const TileBlocking& blocking)
      : code_(code), job_(job), plan_(std::move(plan)), blocking_(blocking) {}

  void for_each_strip(const Expr& width, const Expr& most_pixels,
                      const std::function<void(const Expr& left, const Expr& width)>& body) const;
  // In parallel. `row_elements` is the work of one row.
  void for_each_band(const Expr& height, const Expr& row_elements, const Expr& most_tasks,
                     const std::function<void(const Band&)>& body) const;

  // Each hands `body` the taps of some outputs, from the plan or else worked out here.
  void for_each_column(const Expr& left, const Expr& width, const OutputBody& body) const;
  void for_each_row(const Band& band, const OutputBody& body) const;

 private:
  // Where one of so many near-equal shares of the outputs starts, on a group.
  Expr edge(const Expr& index, const Expr& shares, const Expr& outputs) const;
  void for_each_output(const Resample::Axis& axis, const Expr& planned, const Expr& offset,
                       const Expr& first, const Expr& count, const OutputBody& body) const;

  Code& code_;
  const ResampleJob& job_;
  PlannedWeights plan_;
  const TileBlocking& blocking_;
};

}  // namespace sylvite::gen
