#include "schedules/cpu/scan_schedule.h"

#include "generators/pipeline/values.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/shuffles.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

void schedule_pass(const Lowering& lowering, ScanStages& s, ScanPass& pass, int width) {
  Stage store = s.output.update(pass.update).allow_race_conditions().never_partition_all();
  store.parallel(pass.band).unroll(pass.y);
  if (width > 1) store.vectorize(pass.x);
  std::vector<Func> stages = pass.levels;
  stages.push_back(pass.columns);
  for (Func& stage : stages) {
    for (Stage step : place_lanes(stage, {s.output, pass.segment}, width, pass.rows)) {
      if (width > 1) step.vectorize(s.x);
    }
  }
  shuffle_in_registers(lowering, stages, width);
}

}  // namespace

Func ScanSchedule::realize(const ScanArguments& in, int fixed_width,
                           const Lowering& lowering) const {
  const Target& target = lowering.target();
  const int derived = target.natural_vector_size(in.result == UInt(32) ? UInt(16) : UInt(32));
  const int width =
      fixed_width > 0 ? fixed_width : power_of_two_within(tile_width_.or_if_zero(derived));
  const int piece_lanes = target.natural_vector_size(UInt(8)) == 32 ? 8 : 0;
  ScanStages s = scan_by_tiles(in, {width, tile_height_, 2, piece_lanes});
  s.output.update(0).unroll(s.border.y).never_partition_all();
  s.output.update(2).never_partition_all();
  schedule_pass(lowering, s, s.last_rows, width);
  schedule_pass(lowering, s, s.other_rows, width);
  if (width == 1) return s.output;
  for (const ImageParam& stream : streams_of({in.terms})) {
    prefetch_ahead(lowering, s.last_rows.segment, {stream}, 64);
    prefetch_ahead(lowering, s.other_rows.segment, {stream},
                   prefetch_columns_ * stream.type().bytes());
  }
  prefetch_stores(lowering, s.other_rows.segment, s.output, prefetch_columns_ * in.result.bytes());
  return s.output;
}

}  // namespace sylvite::gen
