// The blocks that a gather has fetched for a step's pixels, and their blend.
#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

class GatheredBlocks {
 public:
  GatheredBlocks(Code& code, const Constants& constants, const Image& stage, int pixels,
                 const std::vector<Type>& field_types, const Halide::Target& target);

  // What a row of a block takes, in elements: a power of two, so three channels leave some spare.
  int slot() const { return slot_; }
  Array row_of_block(const Expr& pixel, int row) const { return rows_[row].from(pixel * slot_); }
  // Of the values after x and y that the gather locates.
  const Array& field(size_t index) const { return fields_[index]; }

  // Each sets the result. With `is_interior`, only the interior's fields are read.
  void blend(const Expr& is_interior) const;
  void fill_with_border() const;
  Step::Pixels result() const;

 private:
  Expr blended(const Exprs& fields, const Exprs& block, const Expr& border,
               const Expr& is_interior) const;
  Exprs elements_of(const Array& row, int count) const;
  Expr by_planes(const Expr& first, int count, const Expr& is_interior) const;
  Expr by_pixels(const Expr& first, int count, const Expr& is_interior) const;
  Expr borders(int count) const;

  Code& code_;
  const Constants& constants_;
  const Gather& kind_;
  Type type_;
  int pixels_, channels_, stride_, slot_, vector_bytes_;
  std::vector<Array> rows_, fields_;
  Array result_;
};

}  // namespace sylvite::gen
