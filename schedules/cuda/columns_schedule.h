// Column folds on CUDA: one launch, and a thread for each 16 bytes of each band's rows.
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
  // Warps in a block.
  Knob warps_{"warps", 2, 1, 4};
  // Loads that a thread has in flight, rounded down to a power of two.
  Knob group_rows_{"group_rows", 8, 1, 8};
};

}  // namespace sylvite::gen
