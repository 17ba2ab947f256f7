// A Resize plan's table for one axis, as a CPU's tiles would otherwise work it out.
#include "inputs/resize_weights.h"

#include "generators/ops/resize.h"
#include "resample_schedule.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class ResizeWeightsShell : public Shell<ResizeWeightsShell, ResizeWeightsInputs> {
 public:
  ResampleSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    Func output = stand_in_output();
    const Resample::Axis axis{in.axis.from, in.axis.to, in.axis.filter, in.axis.taps, in.axis.bits};
    Code code;
    WeightTable(code, axis, type, {output.name(), Int(32)}, 0).fill(resize(axis, axis), axis.to, 0);
    make_body(code, {output.name()}, lowering);
    return output;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ResizeWeightsShell, resize_weights)
