// Resampling along a row of f32 or 16-bit elements. Each lane picks its own cells, by a shuffle of
// a few registers.
#pragma once

#include "schedules/cpu/row_walk.h"

namespace sylvite::gen {

class PickedCells {
 public:
  static constexpr int kMostTaps = 8;
  // Of a strip's outputs. Their weights should stay in the first cache.
  static constexpr int kStripElements = 1024;
  // A strip may be a little wider, and is written by whole vectors.
  static constexpr int kPitch = kStripElements + 4 * RowWalk::kMostExtraPixels + 16;
  // The most registers that written-out picks take. On AVX-512, a loop takes up to so many
  // elements.
  static constexpr int kMostRegisters = 4, kMostSpan = 144;

  // One row of a strip. The rows that come next lie so many bytes ahead.
  struct Row {
    Array from, to;
    Expr from_ahead, to_ahead;
  };

  static bool runs_on(const Halide::Target& target, Type type);

  PickedCells(Code& code, const ResampleJob& job, const TileBlocking& blocking);

  Expr suits() const;
  // So few that a strip reads at most kMostRegisters times kStripElements.
  Expr strip_pixels() const;

  void start_strip();
  void add(const Expr& x, const WeightTable::Taps& taps) const;
  // Returns the first element of a row that the strip needs, and the one after its last.
  std::pair<Expr, Expr> end_strip(const Expr& length);
  // How many elements it may read before those, and after.
  Expr read_before() const { return select(channels_ == 3, 2, 0); }
  Expr read_after() const;

  void resample(const Row& row) const;

 private:
  bool is_avx512() const { return lanes_ == 16; }
  bool has_loop_over_taps(int registers) const;
  Expr span() const;
  Array weights(const Expr& tap) const { return places_.from((2 + tap) * kPitch); }
  Expr picked(const Array& line, const Expr& places, int registers) const;
  Expr picked_in_turns(const Array& line, const Expr& places) const;
  Expr as_reals(const Expr& picks) const;
  void prefetch(const Array& line, const Expr& ahead, int registers) const;
  void resample_in_form(const Row& row, const Expr& taps, int registers, bool shares_loads) const;

  Code& code_;
  const Resample::Axis& axis_;
  Type type_;
  Expr channels_;
  const TileBlocking& blocking_;
  int lanes_, in_register_;  // The sums, and the elements, that a register holds.
  // For each element, where its window starts, and how far its last cell is from that. For each
  // vector, the base from which its places count.
  Array places_, lasts_, bases_;
  Expr length_;
  Expr reach_;  // The farthest that an element's first place lies from its vector's base.
};

}  // namespace sylvite::gen
