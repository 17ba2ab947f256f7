#include "schedules/cuda/fold_schedule.h"

#include "generators/pipeline/values.h"
#include "schedules/cuda/machine.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/branches.h"
#include "schedules/placement.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kMaxResults = 8;

void load_wide(Stage stage, const Var& element, int unit, Type type) {
  const Var piece("piece"), within("within");
  const int width = std::min(kLoadBytes / type.bytes(), unit & -unit);
  stage.split(element, piece, within, width, TailStrategy::RoundUp).unroll(piece).vectorize(within);
}

// The units of a warp's threads interleave, so that what they load at once lies side by side: 16
// bytes each, or a pixel where rows are not aligned. Wide loads that would split a pixel, or that
// are of a mask and its image, stay together in their unit.
auto side_by_side(const FoldProblem& problem, int unit_length, const Expr& aligned) {
  const int wide = kLoadBytes / problem.element().bytes();
  const bool may_spread = !problem.statistic.mask.defined() && wide < unit_length;
  return [=, units = problem.row_length / unit_length](const Expr& unit, const Expr& element,
                                                       int length, const Expr& channels) {
    // `before` is the first element of this one's piece.
    const auto spread = [&](const Expr& last_lane, const Expr& piece, const Expr& before) {
      const Expr lane = unit & cast(unit.type(), last_lane), first = unit - lane;
      const Expr others = min(cast(unit.type(), units - 1) - first, cast(unit.type(), last_lane));
      return first * length + lane * cast(unit.type(), piece) + before * others + element;
    };
    const Expr if_wide =
        may_spread ? spread(select(wide % channels == 0, kWarp - 1, 0), wide, element / wide * wide)
                   : unit * length + element;
    return select(aligned, if_wide,
                  spread(kWarp - 1, channels, element - element % cast(unit.type(), channels)));
  };
}

void keep_in_registers(Func& load, const LoopLevel& step, const Var& element, int unit) {
  compute_one(load, step, element, unit).store_in(MemoryType::Register);
}

// A load can be wide only where it is aligned. That case gets a loop of its own, or LLVM would
// merge the two kinds of load into the narrow one.
void schedule_whole_loads(FoldStages& s, int unit, const FoldProblem& problem, const Expr& aligned,
                          const Lowering& lowering) {
  std::vector<Func> loads = s.whole.images;
  std::vector<Image> sources = problem.sources;
  if (s.whole.mask.defined()) {
    loads.push_back(s.whole.mask);
    sources.push_back(problem.statistic.mask);
  }
  std::set<std::string> buffers;
  for (size_t i = 0; i < loads.size(); ++i) {
    keep_in_registers(loads[i], LoopLevel(s.runs, s.whole_steps.y), s.element, unit);
    buffers.insert(sources[i].as<Loaded>()->buffer.name());
    const bool is_spread = i == s.whole.images.size() && problem.mode != Channels::one;
    Stage wide = loads[i].specialize(aligned);
    load_wide(is_spread ? wide.specialize(problem.channels == 1) : wide, s.element, unit,
              sources[i].type());
    if (is_spread) wide.unroll(s.element);
    loads[i].unroll(s.element);
  }
  s.runs.update(0).specialize(aligned);
  declare_vectors_aligned(lowering, buffers);
}

void schedule_runs(FoldStages& s, const FoldBlocking& blocking, const LoopLevel& block) {
  for (MergeLevel& level : s.lane_merges) {
    keep_in_registers(level.func, block, s.lane, level.extent);
    level.func.unroll(s.lane);
  }
  keep_in_registers(s.runs, block, s.lane, blocking.lanes);
  s.runs.unroll(s.lane);
  const RDom& whole = s.whole_steps;
  s.runs.update(0).reorder(whole.x, s.lane, whole.y, whole.z).unroll(s.lane).unroll(whole.x);
  // One thread of a row takes its ragged unit, element by element.
  s.runs.update(1).reorder(s.lane, s.ragged_steps.x, s.ragged_steps.y).unroll(s.lane);
}

// Slots lie innermost in shared memory, so that neighbouring threads use different banks.
void share_in_block(Func& func, const LoopLevel& block, const FoldStages& s, int slots) {
  func.compute_at(block)
      .store_in(MemoryType::GPUShared)
      .bound(s.channel, 0, s.channel_extent)
      .bound(s.slot, 0, slots)
      .reorder_storage(s.slot, s.channel);
  if (s.place.defined()) func.bound_extent(s.task, 1);
}

void merge_in_block(std::vector<MergeLevel>& levels, const LoopLevel& block, const FoldStages& s) {
  for (MergeLevel& level : levels) {
    share_in_block(level.func, block, s, level.extent);
    const Var thread("thread");
    level.func.reorder(s.slot, s.channel).fuse(s.slot, s.channel, thread).gpu_threads(thread);
  }
}

// Each thread goes through its task's blocks on its own. Returns the loop of one thread's run.
LoopLevel walk_alone(FoldStages& s, const FoldBlocking& blocking, const LoopLevel& task) {
  Func shared_totals = s.slot_totals.in();
  share_in_block(shared_totals, task, s, blocking.slots);
  shared_totals.unroll(s.channel).gpu_threads(s.slot);
  s.slot_totals.compute_at(shared_totals, s.slot).store_in(MemoryType::Register).unroll(s.channel);
  s.slot_totals.update().reorder(s.channel, s.task_blocks).unroll(s.channel);
  return {s.slot_totals, s.task_blocks.x};
}

void schedule_gathering(FoldStages& s, const FoldBlocking& blocking) {
  s.task_totals.compute_root()
      .bound(s.channel, 0, s.channel_extent)
      .gpu_blocks(s.task)
      .gpu_threads(s.channel);
  const Var only("only");
  s.output.split(s.index, only, s.index, kMaxResults, TailStrategy::GuardWithIf)
      .gpu_blocks(only)
      .gpu_threads(s.index);
  const LoopLevel last(s.output, only);
  s.results.compute_at(last).bound(s.channel, 0, s.channel_extent).gpu_threads(s.channel);
  merge_in_block(s.gather_merges, last, s);
  Func shared_gathered = s.gathered.in();
  share_in_block(shared_gathered, last, s, blocking.slots);
  shared_gathered.unroll(s.channel).gpu_threads(s.slot);
  s.gathered.compute_at(shared_gathered, s.slot).store_in(MemoryType::Register).unroll(s.channel);
  s.gathered.update().unroll(s.channel);
}

}  // namespace

FoldBlocking FoldSchedule::blocking(const FoldProblem& problem) const {
  const int per_load = kLoadBytes / problem.element().bytes();
  const int unit = per_load * loads_;
  FoldBlocking blocking;
  switch (problem.mode) {
    case Channels::one: blocking.group = unit; break;
    case Channels::merged: blocking.group = 3 * std::max(unit, 4); break;
    case Channels::apart:
      blocking.lanes = problem.period();
      blocking.group = std::max(unit / 4, 1);
      break;
  }
  // A batch is summed in f32, which spares most of the f64. So do fewer threads, by fewer merges.
  // Twelve lanes of moments leave no registers for one.
  const bool has_few_lanes = problem.mode != Channels::merged && blocking.lanes <= 4;
  const bool has_room = has_few_lanes || problem.narrow_state().size() == 1;
  const int most_batch = has_room ? problem.fold().max_batch() : 1;
  if (most_batch > 1) {
    constexpr int kMostHeld = 48;  // With 64 elements, four lanes of moments spill.
    blocking.batch =
        has_few_lanes ? std::min(most_batch, power_of_two_within(kMostHeld / blocking.lanes)) : 4;
    blocking.group = problem.mode == Channels::merged ? 3 : 1;
  }
  const int threads = problem.parts.defined() ? 64 : 256;
  blocking.slots = power_of_two_within(threads_.or_if_zero(most_batch > 1 ? threads / 2 : threads));
  blocking.slots = std::max(blocking.slots, kWarp);
  blocking.min_row_slots = kWarp;
  blocking.task_steps =
      power_of_two_within(thread_steps_) * (most_batch > 1 && blocking.lanes <= 4 ? 2 : 1);
  blocking.max_tasks = max_blocks_;
  return blocking;
}

Func FoldSchedule::realize(const FoldProblem& problem, const Expr& aligned,
                           const Lowering& lowering) const {
  FoldBlocking blocking = this->blocking(problem);
  blocking.place = side_by_side(problem, blocking.unit(), aligned);
  FoldStages s = fold_by_blocks(problem, blocking);
  if (s.place.defined()) {
    s.output.update()
        .allow_race_conditions()
        .reorder(s.place.y, s.place.x)
        .gpu_threads(s.place.x)
        .gpu_blocks(s.place.z);
  } else {
    schedule_gathering(s, blocking);
  }
  const LoopLevel task =
      s.place.defined() ? LoopLevel(s.output, s.place.z) : LoopLevel(s.task_totals, s.task);
  merge_in_block(s.slot_merges, task, s);
  schedule_runs(s, blocking, walk_alone(s, blocking, task));
  schedule_whole_loads(s, blocking.unit(), problem, aligned, lowering);
  sink_into_branches(lowering.where_it_applies());
  return s.output;
}

}  // namespace sylvite::gen
