// Column folds on CUDA: one launch, and a thread for each 16 bytes of each band's rows.
#pragma once

#include "generators/columns/columns.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class ColumnsSchedule {
 public:
  static constexpr Arithmetic kArithmetic{32, false};

  ColumnBlocking blocking(Halide::Type type, bool scalar, const Halide::Expr& shared,
                          const Halide::Target& target) const;
  void apply(const Halide::Pipeline& pipeline, ColumnStages& stages, const ColumnBlocking& blocking,
             const Halide::ImageParam& src, const Halide::Target& target) const;

 private:
  // Warps in a block.
  Knob warps_{"warps", 2, 1, 4};
  // Loads that a thread has in flight, rounded down to a power of two.
  Knob group_rows_{"group_rows", 8, 1, 8};
};

}  // namespace sylvite::gen
