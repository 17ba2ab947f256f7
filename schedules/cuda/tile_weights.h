// The footprints and weights of a tile's columns, or of its rows, in a block's shared memory.
#pragma once

#include "schedules/fused/resample_job.h"

namespace sylvite::gen {

class TileWeights {
 public:
  // The u64 that it keeps, and those that it needs only until it is ready. Sizes may be f32.
  static Expr kept_words(const Expr& entries, const Expr& taps) { return entries * (taps + 3) / 2; }
  static Expr passing_words(const Expr& entries, const Expr& taps) { return entries * (taps + 1); }

  // There are 2^shift entries. Both arrays are of u64.
  TileWeights(Code& code, const ResampleJob& job, const Resample::Axis& axis, const Expr& shift,
              const Array& kept, const Array& passing);

  // Three steps, after each of which the block waits. Footprints are ready after the first. An
  // `output` is an i64, and one outside the resized image stands for the nearest.
  void locate(const Expr& entry, const Expr& output) const;
  void weigh_taps(const Expr& thread, int threads) const;
  void normalize(const Expr& entry) const;
  // All three by one thread, for windows of up to two pixels.
  void weigh_pair(const Expr& entry, const Expr& output) const;
  // In place of all three: from a plan's table at `address`, for the outputs from `corner` on.
  void copy_planned(const Expr& address, const Expr& corner, const Expr& thread, int threads) const;

  Expr entries() const { return 1 << shift_; }
  Expr first(const Expr& entry) const { return integers_.load(entry); }
  Expr count(const Expr& entry) const { return integers_.load(entries() + entry); }
  // The pixel after the last that any entry reads.
  Expr end() const { return first(entries() - 1) + count(entries() - 1); }

  // The weighted sums of some values over an entry's footprint. They have the source's type, or
  // are fine. `values` is given a pixel of the footprint.
  Exprs sums(const Expr& entry, int how_many, const std::function<Exprs(const Expr&)>& values,
             bool are_fine = false) const;

  // A footprint of one pixel or two, in registers. If it has only one, the second repeats that.
  struct Window {
    Exprs pixels, weights;
  };
  // One of a single tap needs only locate().
  Window window(const Expr& entry, int taps) const;
  // An integer may be wider than the source's type.
  Expr sum(const Window& window, const Exprs& values, bool is_fine = false) const;

 private:
  Expr fixed_point_start(bool is_fine) const;
  Expr fixed_point_result(const Expr& total, bool is_fine) const;
  Expr stored(const Expr& real) const;
  Resample::Footprint footprint(const Expr& entry) const;
  Expr index_of(const Expr& entry, const Expr& line) const { return line * entries() + entry; }

  Code& code_;
  const ResampleJob& job_;
  Resample::Axis axis_;
  Expr shift_;
  Array integers_;  // Lines of entries: the first pixels, the counts, and each tap's weights.
  Array reals_;     // The same: the distances, and each tap's weights before they are divided.
};

}  // namespace sylvite::gen
