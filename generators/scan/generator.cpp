// Compiled once for each device, against that device's scan_schedule.h.
#include <Halide.h>

#include "generators/deferred.h"
#include "generators/scan/scan.h"
#include "generators/wide_indexes.h"
#include "scan_schedule.h"

namespace sylvite::gen {
namespace {

class ScanGenerator : public Halide::Generator<ScanGenerator> {
 public:
  GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  GeneratorParam<bool> squares{"squares", false};
  GeneratorParam<bool> to_u32{"to_u32", false};
  GeneratorParam<bool> narrow{"narrow", false};  // For images of under 64 columns.
  ScanSchedule schedule_for_device;

  // In the order of runtime/ops/integral.cpp.
  Input<Buffer<void, 2>> src{"src"}, parked{"parked"};
  Input<int> band_rows{"band_rows"};
  Output<Buffer<void, 2>> dst{"dst"};

  void configure() {
    src.set_type(type);
    const Halide::Type result = to_u32 ? UInt(32) : Float(64);
    parked.set_type(result);
    dst.set_type(result);
  }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0);
    parked.dim(0).set_min(0).dim(1).set_min(0);
    const ScanArguments in{
        src, parked, dst.type(), squares, src.dim(0).extent(), src.dim(1).extent(), band_rows};
    const ScanBlocking blocking = schedule_for_device.blocking(in, narrow, get_target());
    ScanStages stages = scan(in, blocking);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, blocking, src);
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ScanGenerator, scan)
