// Adds up each of many short rows. A block's rows are merged together, so that every lane of every
// merge does work, and their results are stored as one vector.
#pragma once

#include <Halide.h>

#include <vector>

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

// A row has from a vector's elements to the sum's max_run(), and 1, 2 or 4 channels, a constant.
// There are at least a block's rows.
struct RowArguments {
  LineStatistic sums;    // It must add narrow states as it does wide ones.
  bool is_tiny = false;  // Whether a row may have as few elements as a vector has sums.
};

// A schedule's proposal. All but the last are powers of two.
struct RowBlocking {
  int lanes = 1;                   // Of a row's sums, and of a block's results.
  int group = 1;                   // Neighbouring elements that feed one lane in one step.
  std::vector<int> batches = {1};  // Vectors in a step: the longest first, and 1 last.
  int task_elements = 0;

  int vector() const { return lanes * group; }
};

struct RowStages {
  Halide::Var lane{"lane"}, row{"row"}, block{"block"};

  // (lane, row, block). Its updates take each size of batch, then a ragged end; the first RVar of
  // each is the member of the group.
  Halide::Func sums;
  Halide::Func rows;                 // The same, kept for the merges.
  std::vector<Halide::Func> merges;  // (lane, block), with the rows end to end.
  Halide::Func output;               // (element), written by its update.
  Halide::RDom place;                // Lane, block, task.
};

RowStages sum_rows(const RowArguments& arguments, const RowBlocking& blocking);

}  // namespace sylvite::gen
