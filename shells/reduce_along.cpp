#include "inputs/reduce_along.h"

#include "fold_schedule.h"
#include "shells/line_shell.h"

namespace sylvite::gen {
namespace {

class ReduceAlongShell : public LineShell<ReduceAlongShell, ReduceAlongInputs> {
 public:
  Parameter<bool> one_channel{"one_channel", false};
  FoldSchedule schedule_for_device;

  Expr channel_count() const { return one_channel ? Expr(1) : Expr(in.channels); }
  Func place(const LineStatistic& line, const Lowering& lowering) {
    return schedule_for_device.realize({line, in.parts}, in.aligned, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ReduceAlongShell, reduce_along)
