// The loops of the filters, for any device. What a window costs:
//
//   with taps, or a median   its width plus its height
//   a sum or a least         the logarithm of its width. Its height costs nothing more: a sum of
//                            integers runs down the image, and the rest take write_down() first.
//   listed cells             their number
#pragma once

#include "schedules/fused/strip.h"

namespace sylvite::gen {

// Some neighbouring elements of a row, which go over a run of rows together, in turns.
struct Columns {
  Expr first;
  int lanes;
  Expr run, turn;
  Expr border_value;
  Array total;  // It lasts from one of their turns to the next.
};

struct ColumnWork {
  Expr runs, turns;
  Type total_type;
  std::function<void(const Columns&)> body;
};

// How a device shares an image out.
struct FilterRunner {
  StripRunner strips;
  std::function<void(const ColumnWork&)> columns;
  Expr rows_in_turn;  // Of that work.
  // If the device has a loop of its own for some windows: writes that, and the strips for the rest.
  std::function<void(const SeparableFilter&, const Code::Body& by_strips)> without_lines = {};
  // Neighbouring rows of outputs read nearly the same rows, so a pass of taps or leasts fills so
  // many lines.
  int rows_together = 1;
  // If the device has a loop of its own for listed cells.
  std::function<void(const ListedFilter&, const Array& cells)> listed = {};
};

// A total of cells like this one, of which only the types matter.
Exprs sample_total(const Combining& how, const Expr& length, const Exprs& cell);

void write_filter(Code& code, const FilterJob& job, const SeparableFilter& filter,
                  const FilterRunner& runner);
// `cells` are the u32 of each WindowCell.
void write_filter(Code& code, const FilterJob& job, const ListedFilter& filter, const Array& cells,
                  const FilterRunner& runner);
// In filter_columns.cpp: only the pass down the columns, of a filter with no taps.
void write_down(Code& code, const FilterJob& job, const SeparableFilter& filter,
                const FilterRunner& runner);

}  // namespace sylvite::gen
