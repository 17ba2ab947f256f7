// Column folds on x86 and NEON. A strip's totals stay in the L1, and each is loaded once for a
// group of rows.
#pragma once

#include "generators/columns/columns.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class ColumnsSchedule {
 public:
  static constexpr Arithmetic kArithmetic{8, true};

  ColumnBlocking blocking(Halide::Type type, bool scalar, const Halide::Expr& shared,
                          const Halide::Target& target) const;
  void apply(const Halide::Pipeline& pipeline, ColumnStages& stages, const ColumnBlocking& blocking,
             const Halide::ImageParam& src, const Halide::Target& target) const;

 private:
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
