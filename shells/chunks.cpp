// min_max_loc on a CPU. CUDA runs the definition.
#include "chunks_schedule.h"
#include "generators/ops/statistics.h"
#include "inputs/fold.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class ChunksShell : public Shell<ChunksShell, FoldInputs> {
 public:
  Parameter<bool> masked{"masked", false};
  ChunksSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  void configure() {
    in.src.set_type(type);
    in.other.set_type(type);
  }

  Func define(const Lowering& lowering) {
    Func output = stand_in_output(Halide::Float(64), 1);
    const Statistic extremes = min_max(image_in(in.src), masked ? image_in(in.mask) : Image());
    schedule_for_device.realize({extremes, "src", "mask", in.width, output.name()}, lowering);
    return output;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ChunksShell, chunks)
