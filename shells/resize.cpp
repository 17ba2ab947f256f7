#include "generators/ops/resize.h"

#include "inputs/resize.h"
#include "resample_schedule.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

Resample::Axis axis_of(const ResizeAxisInputs& in) {
  return {in.from, in.to, in.filter, in.taps, in.bits};
}

class ResizeShell : public Shell<ResizeShell, ResizeInputs> {
 public:
  Parameter<bool> tiles{"tiles", false};
  ResampleSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    Func output = stand_in_output();
    const ResampleJob source{
        resize(axis_of(in.across), axis_of(in.down)),
        type,
        1,
        in.channels,
        [&](const Expr&) { return ResampleJob::Plane{in.address, in.pitch, in.channels, 0, 0}; },
        [&](const Expr& index) { return ResampleJob::Channel{0, in.channels, 0, index}; }};
    const PlannedWeights plan{in.across_weights != 0, in.across_weights, in.down_weights};
    Code code;
    schedule_for_device.write(
        code, ResizeJob{source, {output.name(), type, in.across.to, in.down.to}, plan}, tiles,
        lowering.target());
    ResampleSchedule::finish(code, {output.name()}, lowering);
    return output;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ResizeShell, resize)
