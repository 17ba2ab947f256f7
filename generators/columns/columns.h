// Folds each column of each band of rows. No lanes are merged, so channels need no care.
#pragma once

#include <Halide.h>

#include "generators/fold/fold.h"

namespace sylvite::gen {

struct ColumnArguments {
  Halide::Func src;              // (element, row, band)
  Halide::Expr length;           // Of a row, in elements; at least a vector's.
  Halide::Expr rows, last_rows;  // Of each band, and of the last.
  Halide::Expr bands;
  Halide::Expr divisor;  // See line_result().
};

// A schedule's proposal. An item is one band's share of a strip of columns.
struct ColumnBlocking {
  int lanes = 1;
  int strip_vectors = 1;  // The most; strips are made equally wide.
  int group_rows = 1;     // Read together; a power of two.
  int task_items = 0;     // Or, if 0, as many as hold `task_elements`.
  int task_elements = 0;
  bool batches = false;  // Whether a group's rows may go to Fold::step_batch().
};

struct ColumnStages {
  Halide::Var lane{"lane"}, member{"member"}, vector{"vector"}, group{"group"}, run{"run"};
  Halide::Var item{"item"}, task{"task"};

  Halide::Func loads;  // (lane, member, vector, group, run, item, task)
  // (lane, vector, run, item, task). Update 0 takes whole groups, and update 1 the rows left over.
  Halide::Func runs;
  Halide::RDom groups;  // Batch, vector, group.
  Halide::RDom rest;    // Vector, row.
  Halide::Func totals;  // (lane, vector, item, task)
  Halide::RDom merges;  // Vector, run.
  Halide::Func output;  // (element, band), written by its update.
  struct {
    Halide::RVar lane, vector, item, task;
  } place;
};

ColumnStages fold_columns(const Fold& fold, const ColumnArguments& arguments,
                          const ColumnBlocking& blocking);

}  // namespace sylvite::gen
