// Compiled once for each device, against that device's columns_schedule.h.
#include <Halide.h>

#include "columns_schedule.h"
#include "generators/branches.h"
#include "generators/deferred.h"
#include "generators/fold/line.h"
#include "generators/stored_as.h"
#include "generators/wide_indexes.h"

namespace sylvite::gen {
namespace {

class ColumnsGenerator : public LineGenerator<ColumnsGenerator> {
 public:
  GeneratorParam<bool> scalar{"scalar", false};
  ColumnsSchedule schedule_for_device;

  Input<Buffer<void, 3>> src{"src"};
  Input<int> last_rows{"last_rows"};
  Input<bool> shared{"shared"};  // Whether threads have only the strips to share.
  Output<Buffer<double, 2>> dst{"dst"};

  void configure() { src.set_type(type); }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0).dim(2).set_min(0);
    const auto fold = make_line_fold(ColumnsSchedule::kArithmetic);
    const ColumnArguments arguments{src,       src.dim(0).extent(), src.dim(1).extent(),
                                    last_rows, src.dim(2).extent(), divisor};
    const ColumnBlocking blocking =
        schedule_for_device.blocking(type, scalar, shared, get_target());
    ColumnStages stages = fold_columns(*fold, arguments, blocking);
    dst = stages.output;
    dst.dim(0).set_min(0).dim(1).set_min(0);
    widen_strided_indexes(get_pipeline());
    schedule_for_device.apply(get_pipeline(), stages, blocking, src, get_target());
    choose_stored_type(get_pipeline(), stages.output, type, stored);
    sink_into_branches(get_pipeline());
    expand_deferred_values(get_pipeline());
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ColumnsGenerator, columns)
