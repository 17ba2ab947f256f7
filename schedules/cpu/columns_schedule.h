// Column folds on x86 and NEON. A strip's totals stay in the L1, and each is loaded once for a
// group of rows.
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
  ColumnBlocking blocking(Type type, bool scalar, const Expr& shared,
                          const Halide::Target& target) const;

  // Rows read together, rounded down to a power of two.
  Knob group_rows_{"group_rows", 8, 1, 16};
  // The widest strip, in units of 64 elements.
  Knob strip_units_{"strip_units", 32, 1, 64};
  // The same, where threads share an image by its strips.
  Knob shared_strip_units_{"shared_strip_units", 16, 1, 64};
  // Input below which a task is not split; so also the size at which a second thread wakes.
  Knob task_kib_{"task_kib", 128, 16, 16384};
  // How many rows ahead to prefetch, except on AMD, or 0 for not at all.
  Knob prefetch_rows_{"prefetch_rows", 8, 0, 64};
};

}  // namespace sylvite::gen
