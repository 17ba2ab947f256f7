// The blocks that a gather has found for a run of pieces, and their blend.
#pragma once

#include "schedules/cpu/row_writes.h"
#include "schedules/fused/step.h"

namespace sylvite::gen {

// With fewer, the processor finds too little to do while their coordinates are worked out.
constexpr int kPiecePixels = 32;
// What is known of a piece is kept while this many go by.
constexpr int kPiecesUnderWay = 4;

class GatheredBlocks {
 public:
  // One row of the block of one of a piece's pixels.
  using RowOf = std::function<Array(const Expr& pixel, int row)>;
  // Takes some of a piece's pixels, from this one on.
  using Sink = std::function<void(const Expr& first, const Step::Pixels&)>;

  GatheredBlocks(Code& code, const Constants& constants, const Image& stage,
                 const std::vector<Type>& field_types, const Halide::Target& target);

  // What a row of a block takes, in elements: a power of two, so three channels leave some spare.
  int slot() const { return slot_; }
  // Whether a slot is so long that a blend may as well load it from the source.
  bool has_long_slots() const;
  RowOf copies(const Expr& piece) const;
  // Of the values after x and y that the gather locates.
  Array field(size_t index, const Expr& piece) const;

  // With `is_interior`, only the interior's fields are read.
  void blend(const Expr& piece, const RowOf& row_of, bool is_interior, const Sink& sink) const;
  void fill_with_border(const Sink& sink) const;

 private:
  // The pixels that are blended at once.
  struct Batch {
    int count;
    Exprs fields;
    RowOf row_of;
    bool is_interior;
  };

  Expr blended(const Exprs& fields, const Exprs& block, const Expr& border, bool is_interior) const;
  Expr slots_of(const Batch& batch, int row) const;
  Exprs elements_of(const Batch& batch, int row) const;
  Expr by_planes(const Batch& batch) const;
  Expr by_pixels(const Batch& batch) const;
  Expr borders(int count) const;
  int pixels_in_vector(int pixel_bytes) const;

  Code& code_;
  const Constants& constants_;
  const Gather& kind_;
  Type type_;
  int channels_, stride_, slot_, vector_bytes_;
  std::vector<Array> rows_, fields_;
};

}  // namespace sylvite::gen
