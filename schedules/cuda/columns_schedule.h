// Column folds on CUDA, in one launch. A thread takes a few columns of every so many rows of a
// band, and a block merges the threads that have the same columns.
#pragma once

#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"
#include "schedules/nests/columns_nest.h"

namespace sylvite::gen {

class ColumnsSchedule {
 public:
  // `scalar` is for rows that fill no vector, or on CUDA that are not aligned. `shared` is whether
  // threads have only the strips to share.
  Halide::Func realize(const LineStatistic& line, const Bands& bands, bool scalar,
                       const Expr& shared, const Lowering& lowering) const;

 private:
  // Warps in a block, rounded down to a power of two.
  Knob warps_{"warps", 16, 1, 16};
  // Loads that a thread has in flight, rounded down to a power of two.
  Knob group_rows_{"group_rows", 8, 1, 8};
};

}  // namespace sylvite::gen
