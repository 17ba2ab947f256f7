#include "schedules/cpu/scan_schedule.h"

#include "schedules/cpu/prefetch.h"
#include "schedules/cpu/shuffles.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

void schedule_pass(const Pipeline& pipeline, ScanStages& s, ScanPass& pass, int width) {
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
  shuffle_in_registers(pipeline, stages, width);
}

}  // namespace

ScanBlocking ScanSchedule::blocking(const ScanArguments& arguments, bool narrow,
                                    const Target& target) const {
  const int derived =
      target.natural_vector_size(arguments.result == UInt(32) ? UInt(16) : UInt(32));
  const int width = narrow ? 1 : power_of_two_within(tile_width_.or_if_zero(derived));
  return {width,
          tile_height_,
          2,
          false,
          1,
          {8, true},
          target.natural_vector_size(UInt(8)) == 32 ? 8 : 0};
}

void ScanSchedule::apply(const Pipeline& pipeline, ScanStages& s, const ScanBlocking& blocking,
                         const ImageParam& src) const {
  s.output.update(0).unroll(s.border.y).never_partition_all();
  s.output.update(2).never_partition_all();
  schedule_pass(pipeline, s, s.last_rows, blocking.tile_width);
  schedule_pass(pipeline, s, s.other_rows, blocking.tile_width);
  prefetch_ahead(pipeline, s.last_rows.segment, {src}, 64);
  prefetch_ahead(pipeline, s.other_rows.segment, {src}, prefetch_columns_ * src.type().bytes());
  prefetch_stores(pipeline, s.other_rows.segment, s.output,
                  prefetch_columns_ * s.output.type().bytes());
}

}  // namespace sylvite::gen
