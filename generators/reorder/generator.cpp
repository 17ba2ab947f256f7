// Compiled once for each device, against that device's reorder_schedule.h.
#include <Halide.h>

#include "generators/deferred.h"
#include "generators/reorder/reorder.h"
#include "generators/wide_indexes.h"
#include "reorder_schedule.h"

namespace sylvite::gen {
namespace {

class ReorderGenerator : public Halide::Generator<ReorderGenerator> {
 public:
  GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  GeneratorParam<bool> to_blocks{"to_blocks", true};
  GeneratorParam<bool> channels_last{"channels_last", false};
  ReorderSchedule schedule_for_device;

  // In the order of runtime/ops/reorder.cpp.
  Input<Buffer<void, 2>> src{"src"};
  Input<int> batch{"batch"}, channels{"channels"}, width{"width"}, rows{"rows"};
  Output<Buffer<void, 2>> dst{"dst"};

  void configure() {
    src.set_type(type);
    dst.set_type(type);
  }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0);
    const ReorderArguments in{src, to_blocks, channels_last, batch, channels, width, rows};
    ReorderStages stages = reorder(in, schedule_for_device.blocking());
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(stages, in);
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ReorderGenerator, reorder)
