#include "schedules/cuda/columns_schedule.h"

#include "schedules/cuda/machine.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/branches.h"
#include "schedules/placement.h"

namespace sylvite::gen {

using namespace Halide;

Func ColumnsSchedule::realize(const LineStatistic& line, const Bands& bands, bool scalar,
                              const Expr&, const Lowering& lowering) const {
  const Image& terms = line.of_line.terms;
  const auto* input = scalar ? nullptr : terms.as<Loaded>();  // Only that is loaded as vectors.
  ColumnBlocking blocking{input != nullptr ? kLoadBytes / terms.type().bytes() : 1, 1, 1,
                          power_of_two_within(group_rows_), kWarp * warps_};
  blocking.batches = true;
  ColumnStages s = fold_columns(line, bands, blocking);
  s.output.update()
      .allow_race_conditions()
      .never_partition_all()
      .gpu_blocks(s.place.task)
      .gpu_threads(s.place.item)
      .unroll(s.place.lane);
  const auto in_registers = [&](Func& func, const LoopLevel& level) {
    for (Stage step : place_lanes(func, level, blocking.lanes, 0)) step.unroll(s.lane);
    func.store_in(MemoryType::Register);
  };
  in_registers(s.totals, {s.output, s.place.vector});
  in_registers(s.runs, {s.totals, s.merges.y});
  in_registers(s.tail, {s.output, s.place.vector});
  for (Func* strip : {&s.totals, &s.runs}) strip->bound(s.vector, 0, 1);
  s.runs.update(1).unroll(s.groups.x);
  Stage load = place_lanes(s.loads, {s.runs, s.groups.y}, blocking.lanes, blocking.group_rows)[0];
  s.loads.store_in(MemoryType::Register);
  if (input != nullptr) {
    load.vectorize(s.lane);
    declare_vectors_aligned(lowering, {input->buffer.name()});
  }
  sink_into_branches(lowering);
  return s.output;
}

}  // namespace sylvite::gen
