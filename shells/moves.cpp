#include "inputs/moves.h"

#include "axes/move.h"
#include "moves_schedule.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class MovesShell : public Shell<MovesShell, MovesInputs> {
 public:
  Choice<detail::Move> move{"move"};
  Parameter<int> bytes{"bytes", 1};
  MovesSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    Func output = stand_in_output();
    const Move sizes{"src",         output.name(), bytes,     in.src_width,
                     in.src_height, in.width,      in.height, in.starts};
    Code code;
    if (move == detail::Move::padded) {
      schedule_for_device.write_padded(code, sizes, {in.left, in.top, in.border, {"fill", UInt(8)}},
                                       lowering.target());
    } else if (move == detail::Move::reversed) {
      schedule_for_device.write_reversed(code, sizes, lowering.target());
    } else {
      schedule_for_device.write_transposed(code, sizes, lowering.target());
    }
    make_body(code, {"src", "fill", output.name()}, lowering);
    return output;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::MovesShell, moves)
