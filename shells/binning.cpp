#include "generators/fast_paths/pool/binning.h"

#include "fused_schedule.h"
#include "inputs/binning.h"
#include "paths/pixel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class BinningShell : public Shell<BinningShell, BinningInputs> {
 public:
  Choice<detail::Pixel> pixel{"pixel"};
  FusedSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  void configure() { in.src.set_type(type); }

  Func define(const Lowering& lowering) {
    const Image src = image_in(in.src, channels_of(pixel.value()));
    Func output = stand_in_output();
    Fusion fusion{{{halved(src, {in.width, in.height, 1, in.width}), output.name()}}};
    fusion.width = in.width;
    fusion.height = in.height;
    Code code;
    schedule_for_device.write(code, fusion, lowering.target());
    schedule_for_device.finish(code, {fusion}, {"src", output.name()}, lowering);
    return output;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::BinningShell, binning)
