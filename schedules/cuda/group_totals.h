// The totals of a group of windows along one axis, which a thread works out together in registers.
// Terms join in the same order as on a CPU.
#pragma once

#include "generators/pipeline/window_filter.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {

// One cell of one of the group's windows, entered.
using WindowCells = std::function<Exprs(int window, const Expr& index)>;

// For windows that have no cell in common, or that have a constant length.
std::vector<Exprs> totals_apart(Code& code, const Combining& how, const Expr& length, int windows,
                                const WindowCells& cells);

// For windows that each start a cell after the last, and of single values. They slide through
// registers, so most cells are loaded once for all of them.
std::vector<Exprs> sliding_totals(Code& code, const Combining& how, const Expr& length, int windows,
                                  const Combining::Cell& line);

}  // namespace sylvite::gen
