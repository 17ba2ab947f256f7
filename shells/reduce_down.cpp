#include "inputs/reduce_down.h"

#include "columns_schedule.h"
#include "shells/line_shell.h"

namespace sylvite::gen {
namespace {

class ReduceDownShell : public LineShell<ReduceDownShell, ReduceDownInputs> {
 public:
  Parameter<bool> scalar{"scalar", false};
  ColumnsSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = kIsCuda;

  static Expr channel_count() { return 1; }  // Columns never meet, so channels need no care.
  Func place(const LineStatistic& line, const Lowering& lowering) {
    const Bands bands{in.src.dim(2).extent(), in.src.dim(1).extent(), in.last_rows};
    return schedule_for_device.realize(line, bands, scalar, in.shared, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ReduceDownShell, reduce_down)
