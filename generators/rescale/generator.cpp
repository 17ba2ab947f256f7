// Compiled once for each device, against that device's rescale_schedule.h.
#include <Halide.h>

#include "generators/branches.h"
#include "generators/deferred.h"
#include "generators/rescale/rescale.h"
#include "generators/wide_indexes.h"
#include "rescale_schedule.h"

namespace sylvite::gen {
namespace {

class RescaleGenerator : public Halide::Generator<RescaleGenerator> {
 public:
  enum class To { same, u8, f32 };
  GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  GeneratorParam<To> to{"to", To::same, {{"same", To::same}, {"u8", To::u8}, {"f32", To::f32}}};
  GeneratorParam<bool> masked{"masked", false};
  RescaleSchedule schedule_for_device;

  // In the order of runtime/ops/normalize.cpp.
  Input<Buffer<void, 2>> src{"src"};
  Input<Buffer<uint8_t, 2>> mask{"mask"};
  Input<Buffer<double, 1>> statistics{"statistics"};
  Input<int> channels{"channels", 1, 1, 4};
  Input<bool> aligned{"aligned"}, by_range{"by_range"};
  Input<double> alpha{"alpha"}, beta{"beta"};
  Output<Buffer<void, 2>> dst{"dst"};

  void configure() {
    src.set_type(type);
    dst.set_type(to.value() == To::same ? type.value()
                 : to.value() == To::u8 ? UInt(8)
                                        : Float(32));
  }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0);
    mask.dim(0).set_min(0).dim(1).set_min(0);
    statistics.dim(0).set_min(0);
    const RescaleArguments in{{type, dst.type(), statistics, by_range, alpha, beta},
                              src,
                              masked ? Func(mask) : Func(),
                              src.dim(0).extent(),
                              src.dim(1).extent(),
                              channels};
    const RescaleProblem problem{in, src, mask, aligned, get_target()};
    const std::vector<RescalePath> paths = schedule_for_device.paths(problem);
    RescaleStages stages = rescale(in, paths);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, paths, problem);
    sink_into_branches(get_pipeline());
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::RescaleGenerator, rescale)
