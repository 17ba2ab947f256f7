// The latest rows of one copy of a kept stage, across a strip and its margins, with their border.
#pragma once

#include "schedules/fused/code.h"
#include "schedules/fused/fusion.h"

namespace sylvite::gen {

class Ring {
 public:
  // For strips of up to `most_pixels`, which are filled `step_pixels` at a time.
  Ring(Code& code, const Fusion& fusion, const Kept& kept, size_t copy, int most_pixels,
       int step_pixels);

  // Whether the stage's rows are read where they lie in memory, as those are that no window reaches
  // out of sideways. The ring then holds only rows narrower than a step, which hold_if_narrow()
  // copies.
  bool borrows() const { return !source_.empty(); }
  void hold_if_narrow(const Expr& y) const;

  // Must come before any row of a strip.
  void start_strip(const Expr& first_x, const Expr& pixels);
  // A row inside the image, whose elements count from the image's left edge.
  Array row(const Expr& y) const;
  // Fills in what a window finds left and right of that row, where it has been written from `begin`
  // to `end`.
  void add_border(const Expr& y, const Expr& begin, const Expr& end) const;

  // The rows that a window finds around one, by how far down they lie.
  using Rows = std::function<Array(const Expr& down)>;
  Rows rows_around(const Expr& y, int reach) const;

 private:
  Array slot(const Expr& index) const;
  Expr address_of_borrowed(const Expr& y) const;
  bool has_constant_border() const;
  Expr border_value(int channel) const;

  Code& code_;
  const Fusion& fusion_;
  Kept::Copy copy_;
  int channels_, rows_, step_pixels_;
  int padding_, stride_;  // In elements.
  Array memory_;
  std::string source_;  // The buffer that it borrows from, if any.
  Expr first_x_;
};

}  // namespace sylvite::gen
