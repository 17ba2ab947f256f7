// Filters whose windows need not be constants. A library kernel takes the lengths as arguments, and
// a pipeline, where they are constants, turns the same filter into stages.
#pragma once

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// The cell `anchor` lies on the output's own pixel.
struct WindowAxis {
  Expr length, anchor;
};

// How the cells of a window come to a total. A cell, and a total, may be several values.
struct Combining {
  using Values = std::vector<Expr>;
  using Cell = std::function<Values(const Expr& index)>;
  enum Kind { sum, least };

  Kind kind = sum;
  std::function<Values(const Values&)> enter;  // What each cell becomes first.
  std::function<Expr(const Expr& index)> tap = {};
  bool is_symmetric = false;  // Of an odd number of taps, whose sums are exact.
  // In place of all that follows `enter`, for a constant number of cells.
  std::function<Values(const std::vector<Values>& cells)> of_all = {};
  // In place of a symmetric tap's product with its one or two cells.
  std::function<Values(const Values& cells, const Expr& tap)> weigh = {};

  // The total is `first`, combined with `term` of each step in turn. Here cells have been entered,
  // and may be vectors.
  Values first(const Expr& count, const Cell& cell) const;
  Expr steps(const Expr& count) const { return is_symmetric ? count / 2 : count - 1; }
  Values term(const Expr& step, const Expr& count, const Cell& cell) const;
  Values combined(const Values& a, const Values& b) const;
  Values total(int count, const Cell& cell) const;
};

// The output, of this type, from a total.
using Finish = std::function<Expr(Type, const Combining::Values&)>;

// Goes down each column of the window, and then along the columns' totals.
struct SeparableFilter {
  WindowAxis rows, columns;
  Combining down, across;
  Finish finish;
};

// Takes some of the window's cells, in the order of a list.
struct ListedFilter {
  WindowAxis rows, columns;
  Expr count;
  Combining cells;
  Finish finish;
};

// These take constant lengths. `places` has each listed cell's column and row.
Image filtered(const Image& src, const SeparableFilter& filter, const BorderRule& border,
               Type result);
Image filtered(const Image& src, const ListedFilter& filter,
               const std::vector<std::pair<int, int>>& places, const BorderRule& border,
               Type result);

}  // namespace sylvite::gen
