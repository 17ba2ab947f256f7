// Folds each column of each band of rows. No lanes are merged, so channels need no care.
#pragma once

#include <Halide.h>

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

// The image's rows are at least a vector long. With several bands, it must be of buffers that have
// a third index for them.
struct Bands {
  Halide::Expr count;
  Halide::Expr rows, last_rows;  // Of each band, and of the last.
};

// A schedule's proposal. An item is one band's share of a strip of columns.
struct ColumnBlocking {
  int lanes = 1;
  int strip_vectors = 1;         // The most; strips are made equally wide.
  Halide::Expr strip_limit = 1;  // The most in this call.
  int group_rows = 1;            // Read together; a power of two.
  int task_items = 0;            // Or, if 0, as many as hold `task_elements`.
  int task_elements = 0;
  int short_rows = 0;  // Bands no taller are all tail.
};

struct ColumnStages {
  Halide::Var lane{"lane"}, member{"member"}, vector{"vector"}, group{"group"}, run{"run"};
  Halide::Var item{"item"}, task{"task"};

  Halide::Func loads;  // (lane, member, vector, group, run, item, task)
  // Update 0 of `runs` and of `totals` starts it.
  Halide::Func runs;    // (lane, vector, run, item, task)
  Halide::RDom groups;  // Batch, vector, group.
  Halide::Func totals;  // (lane, vector, item, task), of the rows above the tail.
  Halide::RDom merges;  // Vector, run.
  // (lane, vector, item, task). Its last update takes the rows that fill no group. Where bands may
  // be all tail, an update before it takes their groups.
  Halide::Func tail;
  Halide::RDom tail_groups;  // Batch, group.
  Halide::Func output;       // (element, band), written by its update.
  struct {
    Halide::RVar lane, vector, item, task;
  } place;
};

ColumnStages fold_columns(const LineStatistic& line, const Bands& bands,
                          const ColumnBlocking& blocking);

}  // namespace sylvite::gen
