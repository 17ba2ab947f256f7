#include "generators/ops/integral.h"

#include "inputs/integral.h"
#include "ops/scan_limits.h"
#include "scan_schedule.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class IntegralShell : public Shell<IntegralShell, IntegralInputs> {
 public:
  Parameter<bool> squares{"squares", false}, to_u32{"to_u32", false}, narrow{"narrow", false},
      slim{"slim", false};
  ScanSchedule schedule_for_device;

  void configure() {
    in.src.set_type(type);
    const Type result = to_u32 ? UInt(32) : Float(64);
    in.written.set_type(result);
    in.dst.set_type(result);
  }

  Func define(const Lowering& lowering) {
    in.written.dim(0).set_min(0).dim(1).set_min(0);
    const Image src = image_in(in.src);
    const Scan sums = squares ? sqr_integral(src) : integral(src, in.dst.type());
    return schedule_for_device.realize({sums, in.written, in.band_rows},
                                       narrow ? 1
                                       : slim ? detail::kSlimTile
                                              : 0,
                                       lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::IntegralShell, integral)
