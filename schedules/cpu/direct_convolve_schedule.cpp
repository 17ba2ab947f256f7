#include "schedules/cpu/direct_convolve_schedule.h"

#include "schedules/cpu/machine.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/shuffles.h"
#include "schedules/lowering/x86_widths.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

void schedule_sums(DirectStages& s, const LoopLevel& block, const DirectBlocking& blocking,
                   bool has_constant_width) {
  Func& sums = s.sums.compute_at(block)
                   .bound(s.lane, 0, blocking.width / s.phases)
                   .bound(s.row, 0, s.sum_rows);
  sums.bound(s.phase, 0, s.phases).bound_extent(s.block_x, 1).bound_extent(s.block_y, 1);
  sums.vectorize(s.lane).unroll(s.row).unroll(s.phase);
  for (const int path : {0, 1}) {
    const std::vector<RVar> tap = sums.rvars(path);
    Stage update =
        sums.update(path).reorder(tap[0], s.lane, s.row, tap[1], s.phase, tap[2], tap[3]);
    update.vectorize(s.lane).unroll(s.row).unroll(tap[1]).unroll(s.phase).never_partition_all();
    if (s.phases > 1) update.atomic(true).vectorize(tap[0]);
    if (!has_constant_width) continue;
    update.unroll(tap[2]);
    // A row at a time, so that finished sums are all that wait in registers.
    if (s.sum_rows > blocking.rows) update.reorder(s.phase, tap[2], s.row);
  }
}

void schedule_bordered(DirectStages& s, const DirectBlocking& blocking, int taps_height) {
  Func& bordered =
      s.bordered.func.compute_at(s.sums, s.sums.rvars(1).back()).store_in(MemoryType::Stack);
  bordered.bound_storage(s.lane, 3 * blocking.width + kMaxHalo + 4)
      .bound_storage(s.row, blocking.rows + taps_height - 1);
  bordered.bound_storage(s.block_x, 1).bound_storage(s.block_y, 1);
  bordered.update(0).allow_race_conditions().vectorize(s.bordered.copy.x).never_partition_all();
  bordered.update(1).reorder(s.row, s.bordered.edge.x).never_partition_all();
}

}  // namespace

DirectBlocking DirectConvolveSchedule::blocking(const ConvolveArguments& in,
                                                const Target& target) const {
  const int vectors = in.form == Form::bytes ? 4
                      : in.pairs_bytes       ? 2
                                             : power_of_two_within(vectors_);
  return {std::min(64, vectors * target.natural_vector_size(in.sum_type())),
          rows_.or_if_zero(has_32_registers(target) && vectors < 4 ? 6 : 4),
          task_kiloelements_ * 1024, target.arch == Target::ARM};
}

Func DirectConvolveSchedule::realize(const ConvolveArguments& in, const Lowering& lowering) const {
  const DirectBlocking blocking = this->blocking(in, lowering.target());
  DirectStages s = convolve_direct(in, blocking);
  s.output.update()
      .allow_race_conditions()
      .never_partition_all()
      .parallel(s.place.task)
      .unroll(s.place.row)
      .vectorize(s.place.lane);
  const LoopLevel block(s.output, s.place.block_x);
  place_lanes(s.results, block, blocking.width, blocking.rows).front().vectorize(s.lane);
  const Window& window = in.filter.window;
  const int taps_height = static_cast<int>(*Internal::as_const_int(window.height));
  if (s.phases > 1) {
    for (auto& [stage, lanes] : s.packing)
      place_lanes(stage, block, lanes, blocking.rows).front().vectorize(s.lane);
    const int load_rows = blocking.rows + taps_height - 1;
    for (Func& load : s.loads)
      place_lanes(load, {s.sums, s.phase}, blocking.width, load_rows).front().vectorize(s.lane);
    if (!s.loads.empty()) shuffle_in_registers(lowering, s.loads, blocking.width);
    shuffle_in_registers(lowering, {s.sums}, blocking.width / s.phases);
    shuffle_in_registers(lowering, {s.packing.back().first}, blocking.width);
    s.spread_taps.compute_root()
        .store_in(MemoryType::Stack)
        .bound_storage(s.lane, kMaxHalo + 4)
        .bound(s.row, 0, taps_height);
  }
  schedule_sums(s, block, blocking,
                Internal::is_const(window.width) &&
                    (s.phases == 1 || Internal::is_const(in.src.extent().channels)));
  schedule_bordered(s, blocking, taps_height);
  // Baked constants may leave nothing to saturate, or may saturate it in another way.
  const bool is_baked = Internal::is_const(in.filter.division.scale);
  if (in.sum_type() != in.filter.result) {
    (s.phases == 2 ? clamp_before_narrowing
                   : pack_whole_vectors)(is_baked ? lowering.where_it_applies() : lowering);
  }

  const auto band_bytes = [&](const OutputImageParam& image) {
    return cast<int64_t>(image.dim(1).stride()) * image.type().bytes() * blocking.rows;
  };
  const ImageParam& src = in.src.as<Loaded>()->buffer;
  if ((prefetch_.value() & 1) != 0)
    prefetch_ahead(lowering, s.place.block_x, {src}, band_bytes(src));
  if ((prefetch_.value() & 2) != 0)
    prefetch_stores(lowering, s.place.block_x, s.output, band_bytes(s.output.output_buffer()));
  sink_into_branches(lowering);
  return s.output;
}

}  // namespace sylvite::gen
