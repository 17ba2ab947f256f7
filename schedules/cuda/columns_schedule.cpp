#include "schedules/cuda/columns_schedule.h"

#include "schedules/cuda/aligned_loads.h"
#include "schedules/placement.h"

namespace sylvite::gen {

using namespace Halide;

// The runtime has checked that vectors are aligned.
ColumnBlocking ColumnsSchedule::blocking(Type type, bool scalar, const Expr&, const Target&) const {
  return {scalar ? 1 : kLoadBytes / type.bytes(), 1, 1, power_of_two_within(group_rows_),
          32 * warps_};
}

void ColumnsSchedule::apply(const Pipeline& pipeline, ColumnStages& s,
                            const ColumnBlocking& blocking, const ImageParam& src,
                            const Target&) const {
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
  if (blocking.lanes > 1) load.vectorize(s.lane);
  declare_vectors_aligned(pipeline, {src.name()});
}

}  // namespace sylvite::gen
