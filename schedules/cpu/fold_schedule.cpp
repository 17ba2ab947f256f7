#include "schedules/cpu/fold_schedule.h"

#include "generators/pipeline/values.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/shuffles.h"
#include "schedules/lowering/thirds.h"
#include "schedules/lowering/x86_choices.h"
#include "schedules/lowering/x86_widths.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kMaxTasks = 256;  // See kMaxRun.
constexpr int kMostBatch = 4;   // A longer step would leave more rows shorter than one.

int vector_bytes(const Target& target) {
  return target.natural_vector_size(UInt(8));
}

// Neighbours are added in pairs by pmaddubsw, pmaddwd and uadalp, or by a mask and a shift, and
// bytes are squared in fours by udot, or by two pmaddwd. Widening each element instead would take a
// shuffle.
int group_of(const FoldProblem& problem, const Target& target) {
  const bool mixes_channels = problem.mode == Channels::apart && !problem.has_even_channels;
  if (mixes_channels || !problem.fold().is_widening_sum()) return 1;
  if (problem.element().bits() != 8) return 2;
  const State state = problem.narrow_state();
  const bool has_fours = target.has_feature(Target::ARMDotProd) || target.arch == Target::X86;
  const auto has_32_bits = [](const Expr& field) { return field.type().bits() == 32; };
  if (has_fours && std::all_of(state.begin(), state.end(), has_32_bits)) return 4;
  // On x86, the squares of pairs leave their lanes, which would mix the channels.
  return problem.has_even_channels && target.arch == Target::X86 ? 1 : 2;
}

// A stage `extent` wide, which is a power of two or three times one, as straight-line vector code.
void vectorize_across(Stage stage, const Var& var, int extent) {
  const Var piece("piece"), within("within");
  const int width = extent % 3 == 0 ? extent / 3 : extent;
  stage.split(var, piece, within, width, TailStrategy::RoundUp).unroll(piece);
  if (width > 1) stage.vectorize(within);
}

// As one vector, Halide sees that a mask's bytes are interleaved with themselves. In pieces, each
// count of channels would store its own sizes, and stall the loads that follow.
void spread_mask(Stage stage, const Var& element, int unit, const FoldProblem& problem) {
  if (problem.mode == Channels::one) return vectorize_across(stage, element, unit);
  stage.vectorize(element, unit, TailStrategy::RoundUp);
}

void schedule_steps(Stage update, const Var& lane, const RVar& member,
                    const std::vector<RVar>& outer, const FoldBlocking& blocking,
                    bool add_neighbours) {
  std::vector<VarOrRVar> order = {member, lane};
  order.insert(order.end(), outer.begin(), outer.end());
  update.reorder(order).never_partition_all();
  vectorize_across(update, lane, blocking.lanes);
  if (add_neighbours) {
    update.atomic().vectorize(member);
  } else {
    update.unroll(member);
  }
}

// Without masked loads, a row shorter than a piece is gathered by a scalar loop.
void schedule_loads(FoldStages& s, const FoldBlocking& blocking, const FoldProblem& problem) {
  const int unit = blocking.unit();
  const LoopLevel ragged_step(s.runs, s.ragged_steps.y);
  const auto by_vectors = [&](Func& load) {
    return blocking.masks_loads ? Stage(load) : load.specialize(s.row_fills_unit);
  };
  const auto by_pieces = [&](Func& load) {
    if (blocking.piece == 1) return;
    const Var piece("piece"), within("within");
    load.specialize(s.row_fills_piece)
        .split(s.element, piece, within, blocking.piece, TailStrategy::RoundUp)
        .unroll(piece)
        .vectorize(within);
  };
  for (Func& load : s.ragged.images) {
    compute_one(load, ragged_step, s.element, unit);
    vectorize_across(by_vectors(load), s.element, unit);
    by_pieces(load);
  }
  if (!s.whole.mask.defined()) return;
  if (s.last_of_mask.defined())
    vectorize_across(compute_one(s.last_of_mask, ragged_step, s.element, unit), s.element, unit);
  compute_one(s.ragged.mask, ragged_step, s.element, unit);
  spread_mask(by_vectors(s.ragged.mask), s.element, unit, problem);
  by_pieces(s.ragged.mask);
  if (problem.mode != Channels::one) {
    compute_one(s.whole.mask, {s.runs, s.whole_steps.y}, s.element, unit);
    spread_mask(s.whole.mask, s.element, unit, problem);
  }
}

// One shuffle within each 16 bytes brings the neighbours of a channel side by side.
void shuffle_channels_together(FoldStages& s, int unit, const Lowering& lowering) {
  const auto as_one_vector = [&](std::vector<Func>& stages, const RVar& step) {
    for (Func& stage : stages)
      compute_one(stage, {s.runs, step}, s.element, unit).vectorize(s.element);
  };
  as_one_vector(s.whole.images, s.whole_steps.y);
  as_one_vector(s.whole.regrouped, s.whole_steps.y);
  as_one_vector(s.ragged.regrouped, s.ragged_steps.y);
  s.regrouped_news.compute_root().bound(s.element, 0, unit).vectorize(s.element);
  shuffle_in_registers(lowering, s.whole.images, unit);
  shuffle_in_registers(lowering, s.ragged.images, unit);
}

void schedule_gathering(FoldStages& s) {
  s.results.compute_root().bound(s.channel, 0, s.channel_extent);
  s.gathered.compute_root().bound(s.channel, 0, s.channel_extent);
  s.task_totals.compute_root()
      .store_in(MemoryType::Stack)
      .bound(s.channel, 0, s.channel_extent)
      .bound_storage(s.task, kMaxTasks)
      .parallel(s.task);
  for (const Stage& stage : {Stage(s.results), Stage(s.gathered), s.gathered.update()}) {
    vectorize_across(stage, s.channel, s.channel_extent);
  }
}

}  // namespace

FoldBlocking FoldSchedule::blocking(const FoldProblem& problem, const Target& target) const {
  const int bytes = vector_bytes(target);
  const State state = problem.narrow_state();
  int state_bytes = 0;
  int narrowest = 8;
  for (const Expr& field : state) {
    state_bytes += field.type().bytes();
    narrowest = std::min(narrowest, field.type().bytes());
  }
  const int batch =
      problem.mode == Channels::one ? std::min(problem.fold().max_batch(), kMostBatch) : 1;
  // Floating-point chains have a latency of four to hide, as a batch does; integer ones, of one.
  const int chains = state.front().type().is_float() && state.size() < 3 && batch == 1 ? 4 : 2;
  const int registers = registers_.or_if_zero(chains * static_cast<int>(state.size()));
  const int full_vector = bytes / narrowest;
  const int lanes = std::max(power_of_two_within(registers * bytes / state_bytes), full_vector);

  FoldBlocking blocking;
  blocking.group = group_of(problem, target);
  blocking.batch = batch;
  blocking.regroups = problem.has_even_channels;
  blocking.lanes = lanes;
  if (problem.mode != Channels::one && !problem.has_even_channels) {
    blocking.lanes = 3 * std::max({lanes / 2, full_vector, 4});  // Whole pixels of any size.
  }
  const int vector = bytes / problem.element().bytes();
  blocking.masks_loads = target.has_feature(Target::AVX512_Skylake);
  if (problem.mode == Channels::one && blocking.unit() > vector && !blocking.masks_loads)
    blocking.piece = vector;
  const int unit_bytes = blocking.unit() * problem.element().bytes();
  blocking.task_steps = power_of_two_within(2 * task_kib_ * 1024 / unit_bytes - 1);
  blocking.max_tasks = kMaxTasks;
  blocking.branches_on_channels = true;
  return blocking;
}

Func FoldSchedule::realize(const FoldProblem& problem, const Expr&,
                           const Lowering& lowering) const {
  const FoldBlocking blocking = this->blocking(problem, lowering.target());
  FoldStages s = fold_by_blocks(problem, blocking);
  if (s.place.defined()) {
    s.output.update().allow_race_conditions().never_partition_all().parallel(s.place.z);
    compute_one(s.task_totals, {s.output, s.place.y}, s.channel, s.channel_extent);
  } else {
    schedule_gathering(s);
  }
  s.slot_totals.compute_at(s.task_totals, s.task);
  s.slot_totals.update().reorder(s.channel, s.task_blocks).never_partition_all();
  for (const Stage& stage : {Stage(s.task_totals), Stage(s.slot_totals), s.slot_totals.update()}) {
    vectorize_across(stage, s.channel, s.channel_extent);
  }

  const LoopLevel block(s.slot_totals, s.task_blocks.x);
  for (MergeLevel& level : s.lane_merges) {
    compute_one(level.func, block, s.lane, level.extent);
    vectorize_across(level.func, s.lane, level.extent);
  }

  compute_one(s.runs, block, s.lane, blocking.lanes);
  vectorize_across(s.runs, s.lane, blocking.lanes);
  const RDom& whole = s.whole_steps;
  const bool add_neighbours = blocking.group > 1;
  schedule_steps(s.runs.update(0), s.lane, whole.x, {whole.y, whole.z}, blocking, add_neighbours);
  schedule_steps(s.runs.update(1), s.lane, s.ragged_steps.x, {s.ragged_steps.y}, blocking,
                 add_neighbours);
  schedule_loads(s, blocking, problem);
  if (problem.has_even_channels) shuffle_channels_together(s, blocking.unit(), lowering);
  // Outside its branch, the load for one count of channels would pass the end of another's mask.
  const bool spreads_mask = s.whole.mask.defined() && problem.mode != Channels::one;
  if (spreads_mask) {
    sink_into_branches(lowering);
    split_in_thirds(lowering);
  }
  if (prefetch_bytes_ > 0) {
    const std::vector<ImageParam> streams =
        streams_of({problem.statistic.terms, spreads_mask ? Image() : problem.statistic.mask});
    prefetch_spans(lowering, whole.y, streams, prefetch_bytes_, blocking.unit());
    // A second copy of each masked loop would take a program that only sums past its budget.
    if (!s.whole.mask.defined()) omit_prefetches_on_amd(lowering, whole.y);
  }
  if (blocking.group > 1) add_neighbours_in_place(lowering.where_it_applies());
  count_by_least(lowering.where_it_applies(), problem.statistic.terms.extent().width >> 31);
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
