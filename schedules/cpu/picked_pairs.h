// Resampling u8 by windows of up to 2x2, where the machine can shuffle bytes by run-time indexes.
// Each value's two bytes of a row are picked straight from the source, so no pass goes over pixels
// that no output needs.
//
//   slot   one value of an output row, as an i16; a pixel of three channels has a spare fourth
//   piece  16 bytes of a source's row, which hold the pairs of 8, 4 or 2 neighbouring slots
#pragma once

#include "schedules/cpu/row_walk.h"

namespace sylvite::gen {

class PickedPairs {
 public:
  // Those of a strip.
  static constexpr int kSlots = 4096;
  // A line is written by whole vectors, and then read by several.
  static constexpr int kSpareSlots = 4 * RowWalk::kMostExtraPixels + 64;

  // Where the values of a source's pixel lie: from ((x + phase) >> shift) * step, of a row.
  struct Layout {
    Expr phase, shift, step;
    Expr row_bytes;
    Exprs offsets;    // Of four slots.
    Expr slot_shift;  // A pixel has this power of two of them.
  };

  // Which pieces each slot takes, where its two bytes lie in them, and the second one's weight.
  struct Table {
    static Table allocate(Code& code, int slots);
    // From a multiple of 16.
    Table from(const Expr& slot) const {
      return {starts.from(slot / 2), places.from(slot), weights.from(slot)};
    }

    Array starts, places, weights;
  };

  static bool runs_on(const Halide::Target& target);
  static Expr suits(const Resample& how, const Layout& layout);
  // The weight of an output's second tap. It is negated, since an i16 holds -1 but not 1.
  static Expr weight_of(const WeightTable::Taps& taps);

  PickedPairs(Code& code, const Resample& how, Layout layout, Table table,
              const TileBlocking& blocking);

  // The slots of a vector.
  int lanes() const { return 8 * halves_; }

  // Before the first of a strip's outputs is added, which must then come in order.
  void start_strip(const Expr& width) const;
  void add(const Expr& x, const WeightTable::Taps& taps) const;

  // Fills `line` with the strip's values, from between two rows by a weight_of(). They are whole,
  // or have `fine_bits` more bits. The rows that come next lie `ahead` bytes on.
  void resample(const Array& upper, const Array& lower, const Expr& weight, const Expr& width,
                int fine_bits, const Expr& ahead, const Array& line) const;

 private:
  Expr start_of(const Expr& x) const;
  Expr pairs_in(const Array& row, const Exprs& starts, const Expr& places) const;

  Code& code_;
  Layout layout_;
  Table table_;
  const TileBlocking& blocking_;
  int halves_;        // A vector has this many times 16 bytes.
  Expr piece_shift_;  // Each 8 slots take this power of two of pieces.
  Expr pixel_shift_;  // A piece serves this power of two of pixels.
};

}  // namespace sylvite::gen
