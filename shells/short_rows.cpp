// For CPUs alone: on CUDA, a row's threads already merge side by side.
#include "inputs/short_rows.h"

#include "shells/line_shell.h"
#include "short_rows_schedule.h"

namespace sylvite::gen {
namespace {

class ShortRowsShell : public LineShell<ShortRowsShell, ShortRowsInputs> {
 public:
  Parameter<int> channels{"channels", 1};
  Parameter<bool> tiny{"tiny", false};
  ShortRowsSchedule schedule_for_device;

  Expr channel_count() const { return channels.value(); }
  static Arithmetic line_arithmetic() { return {32}; }  // So that a whole row fits a narrow state.
  Func place(const LineStatistic& sums, const Lowering& lowering) const {
    return schedule_for_device.realize({sums, tiny}, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ShortRowsShell, short_rows)
