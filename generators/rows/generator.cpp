// For CPUs alone: on CUDA, a row's threads already merge side by side.
#include <Halide.h>

#include "generators/branches.h"
#include "generators/deferred.h"
#include "generators/stored_as.h"
#include "generators/wide_indexes.h"
#include "rows_schedule.h"

namespace sylvite::gen {
namespace {

class RowsGenerator : public Halide::Generator<RowsGenerator> {
 public:
  GeneratorParam<Halide::Type> type{"type", Halide::UInt(8)};
  GeneratorParam<int> channels{"channels", 1};
  GeneratorParam<bool> tiny{"tiny", false};
  RowsSchedule schedule_for_device;

  // In the order of runtime/ops/line_reducer.cpp.
  Input<int> divisor{"divisor"}, stored{"stored"};
  Input<Buffer<void, 2>> src{"src"};
  Output<Buffer<double, 1>> dst{"dst"};

  void configure() { src.set_type(type); }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0);
    // With 32 bits, a whole row fits a narrow state.
    const auto sum = make_sum({type, false, {32}}, Map::value);
    const RowArguments in{src, src.dim(0).extent(), src.dim(1).extent(), channels, divisor, tiny};
    const RowBlocking blocking = schedule_for_device.blocking(*sum, in, get_target());
    RowStages stages = sum_rows(*sum, in, blocking);
    dst = stages.output;
    dst.dim(0).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, blocking, src, get_target());
    choose_stored_type(get_pipeline(), stages.output, type, stored);
    sink_into_branches(get_pipeline());
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::RowsGenerator, rows)
