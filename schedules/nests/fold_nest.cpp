#include "schedules/nests/fold_nest.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;
using ConciseCasts::u64;

State state_of(const FuncRef& ref) {
  return ref.size() == 1 ? State{ref} : Tuple(ref).as_vector();
}

State choose(const Expr& condition, const State& a, const State& b) {
  State chosen;
  for (size_t i = 0; i < a.size(); ++i) chosen.push_back(select(condition, a[i], b[i]));
  return chosen;
}

int radix_of(int count) {
  if (count % 4 == 0) return 4;
  return count % 2 == 0 ? 2 : 3;
}

Tiling tiling_for(const FoldProblem& in, const FoldBlocking& blocking, int max_steps) {
  if (in.parts.defined()) return {in.row_length, in.height, blocking, max_steps, in.parts};
  return {in.row_length, in.height, blocking, max_steps};
}

class Builder {
 public:
  Builder(const FoldProblem& problem, const FoldBlocking& blocking)
      : fold_(problem.fold()),
        in_(problem),
        blocking_(blocking),
        unit_(blocking.unit()),
        period_(problem.period()),
        tiling_(tiling_for(problem, blocking, fold_.max_run() / blocking.group)),
        share_(tiling_.share(s_.slot, s_.block)) {}

  FoldStages build() {
    s_.channel_extent = period_ == 1 ? 1 : 4;
    define_loads();
    if (blocking_.regroups) regroup();
    define_runs();
    if (in_.parts.defined()) {
      define_task_totals(merged_to_channels(merged_lanes()));
      define_row_output();
    } else {
      define_task_totals(merged_lanes());
      define_output(merged_tasks());
    }
    return s_;
  }

 private:
  Expr width() const { return in_.statistic.terms.extent().width; }
  Expr kept_channels() const { return select(in_.statistic.merges_channels, 1, in_.channels); }

  // The term, given the value of each source by its index.
  Expr term_of(const std::function<Expr(size_t)>& value_of) const {
    const auto of_source = [&](const Image& stage, const Place&) {
      const auto found = std::find(in_.sources.begin(), in_.sources.end(), stage);
      return found == in_.sources.end() ? Expr() : value_of(found - in_.sources.begin());
    };
    return value_at(in_.statistic.terms, {0, 0, 1}, {of_source});
  }

  // What `read` gives at pixel `x(channels)`. Each count is spelled out so that a schedule can turn
  // its case into a load and a shuffle. Elsewhere the choice is of the index, since select() would
  // load every arm. A schedule that branches must specialise on `is_vector`.
  Expr mask_at(const std::function<Expr(const Expr&)>& read, const std::function<Expr(int)>& x,
               const Expr& is_vector) const {
    const auto at = [&](int count) { return read(x(count)); };
    if (in_.mode == Channels::one) return at(1);
    const Expr& count = in_.channels;
    const Expr chosen = read(select(count == 1, x(1), count == 3, x(3), count == 4, x(4), x(2)));
    if (!blocking_.branches_on_channels) return chosen;
    return select(
        is_vector,
        branch(count == 1, at(1), branch(count == 3, at(3), branch(count == 4, at(4), at(2)))),
        chosen);
  }

  Expr in_whole_unit(const Expr& unit, const Expr& element, int length,
                     const Expr& channels) const {
    return blocking_.place ? blocking_.place(unit, element, length, channels)
                           : unit * length + element;
  }

  // Where an element of a short row's one unit lies. Pieces that would start before the row start
  // with it, so a piece's first elements are the new ones, and not its last.
  Expr in_short_row(const Expr& length, int unit, const Expr& element) const {
    const int piece = blocking_.piece;
    return max(length - unit + element / piece * piece, 0) + element % piece;
  }

  // A ragged unit is read as the row's last whole one. That keeps each lane's channel, since the
  // unit and the row are both whole pixels.
  void define_loads() {
    const Var column("column"), row("row");
    const Var& e = s_.element;
    const std::vector<Var> whole_vars = {e, column, row, s_.slot, s_.block};
    const std::vector<Var> ragged_vars = {e, row, s_.slot, s_.block};
    const Expr unit = unsafe_promise_clamped(share_.unit(column), 0, in_.row_length / unit_ - 1);
    const Expr y = unsafe_promise_clamped(share_.y(row), 0, in_.height - 1);
    s_.row_fills_unit = in_.row_length >= unit_;
    s_.row_fills_piece = in_.row_length >= blocking_.piece;
    const auto ragged_x = [&](int n) {
      const Expr length = in_.row_length / n, x = in_short_row(length, unit_ / n, e / n);
      return select(s_.row_fills_unit, length - unit_ / n + e / n,
                    blocking_.piece == 1 ? x : select(s_.row_fills_piece, x, min(x, length - 1)));
    };

    const auto masked_last_unit = [&](const Image& image, const Expr& length) {
      return load_if(e >= unit_ - length, value_at(image, length - unit_ + e, y));
    };

    for (const Image& source : in_.sources) {
      Func whole("whole_unit"), ragged("ragged_unit");
      whole(whole_vars) = value_at(source, in_whole_unit(unit, e, unit_, in_.channels), y);
      ragged(ragged_vars) = blocking_.masks_loads ? masked_last_unit(source, in_.row_length)
                                                  : value_at(source, ragged_x(1), y);
      s_.whole.images.push_back(whole);
      s_.ragged.images.push_back(ragged);
    }
    const Image& mask = in_.statistic.mask;
    if (!mask.defined()) return;
    const auto in_row = [&](const Expr& x) { return value_at(mask, x, y); };
    s_.whole.mask = Func("whole_mask");
    s_.whole.mask(whole_vars) = mask_at(
        in_row, [&](int n) { return in_whole_unit(unit, e / n, unit_ / n, 1); },
        Internal::const_true());
    s_.ragged.mask = Func("ragged_mask");
    if (!blocking_.masks_loads) {
      s_.ragged.mask(ragged_vars) = mask_at(in_row, ragged_x, s_.row_fills_unit);
      return;
    }
    s_.last_of_mask = Func("last_of_mask");
    s_.last_of_mask(ragged_vars) = masked_last_unit(mask, pixel_of(in_.row_length, in_.channels));
    s_.ragged.mask(ragged_vars) =
        mask_at([&](const Expr& x) { return s_.last_of_mask(x, row, s_.slot, s_.block); },
                [&](int n) { return unit_ - unit_ / n + e / n; }, Internal::const_true());
  }

  Expr element_of(const Expr& lane, const Expr& member) const {
    // Halide would take a plain transposition apart, into many more shuffles than its one.
    const Expr turned = blocking_.regroups ? (member + lane) % blocking_.group : member;
    return (lane / period_ * blocking_.group + turned) * period_ + lane % period_;
  }

  Expr place_in_group(const Expr& member) const { return s_.lane * blocking_.group + member; }

  // Which elements are new is a stage too, or Halide would transpose the others to match it.
  void regroup() {
    const Expr element = element_of(s_.element / blocking_.group, s_.element % blocking_.group);
    for (UnitLoads* loads : {&s_.whole, &s_.ragged}) {
      for (const Func& in_order : loads->images) {
        const std::vector<Var> vars = in_order.args();
        std::vector<Expr> at(vars.begin(), vars.end());
        at[0] = element;
        loads->regrouped.emplace_back("regrouped")(vars) = in_order(at);
      }
    }
    s_.regrouped_news = Func("regrouped_news");
    s_.regrouped_news(s_.element) = cast<uint8_t>(is_new(element));
  }

  // Spelled apart from element_of() because Halide cannot see that a ramp survives / and %.
  Expr element_in_unit(const Expr& member) const {
    if (blocking_.group == 1) return s_.lane;
    return blocking_.lanes == period_ ? member * period_ + s_.lane : element_of(s_.lane, member);
  }

  // The first element that a lane meets; for a lane that meets none, any in the image.
  Expr first_element() const {
    const Expr start = select(share_.first_unit < in_.row_length / unit_, share_.first_unit * unit_,
                              in_.row_length - unit_);
    const Expr x = clamp(start + element_in_unit(0), 0, in_.row_length - 1);
    const Expr y = clamp(share_.first_y, 0, in_.height - 1);
    return term_of([&](size_t source) { return value_at(in_.sources[source], x, y); });
  }

  Sample sample(const UnitLoads& loads, const std::vector<Expr>& at, const Expr& member,
                const Expr& column, const Expr& row) const {
    Sample sample;
    std::vector<Expr> in_group = at;
    in_group[0] = place_in_group(member);
    sample.value = term_of([&](size_t source) -> Expr {
      return loads.regrouped.empty() ? loads.images[source](at) : loads.regrouped[source](in_group);
    });
    if (loads.mask.defined()) sample.selected = loads.mask(at) != 0;
    sample.mark = (row * tiling_.max_columns + column) * blocking_.group + member;
    sample.lane_zero = s_.lane & (width() >> 31);
    return sample;
  }

  // Whether an element of the ragged unit was not already in the unit before it.
  Expr is_new(const Expr& element) const {
    const Type narrow = UInt(unit_ <= 256 ? std::min(in_.element().bits(), 32) : 16);
    const Expr reversal = select(in_.row_length < unit_, blocking_.piece - 1, 0);
    return cast(narrow, blocking_.piece == 1 ? element : element ^ reversal) >
           cast(narrow, unit_ - 1 - tiling_.ragged);
  }

  // `sample_at` takes an element of the unit.
  void add_step(const Expr& member, const std::function<Sample(const Expr&)>& sample_at) {
    std::vector<Sample> batch(blocking_.batch);
    for (int i = 0; i < blocking_.batch; ++i)
      batch[i] = sample_at(element_in_unit(member) + i * unit_ / blocking_.batch);
    const auto run = [&] { return s_.runs(s_.lane, s_.slot, s_.block); };
    update_together(run(), fold_.step_batch(state_of(run()), batch));
  }

  void define_runs() {
    s_.runs = Func("runs");
    s_.runs(s_.lane, s_.slot, s_.block) = Tuple(fold_.start(first_element()));

    RDom whole(0, blocking_.group, 0, tiling_.max_columns, 0, tiling_.max_rows, "step");
    whole.where(whole.y < share_.whole_columns);
    whole.where(whole.z < share_.rows);
    add_step(whole.x, [&](const Expr& element) {
      return sample(s_.whole, {element, whole.y, whole.z, s_.slot, s_.block}, whole.x, whole.y,
                    whole.z);
    });
    s_.whole_steps = whole;

    RDom ragged(0, blocking_.group, 0, tiling_.max_rows, "ragged_step");
    ragged.where(ragged.y < share_.ragged_rows);
    add_step(ragged.x, [&](const Expr& element) {
      Sample last = sample(s_.ragged, {element, ragged.y, s_.slot, s_.block}, ragged.x,
                           share_.whole_columns, ragged.y);
      const Expr counts = s_.regrouped_news.defined()
                              ? s_.regrouped_news(place_in_group(ragged.x)) != 0
                              : is_new(element);
      last.selected = last.selected.defined() ? last.selected && counts : counts;
      last.in_order = false;
      return last;
    });
    s_.ragged_steps = ragged;
  }

  Run ended_run() const {
    Expr new_members = 0;
    for (int member = 0; member < blocking_.group; ++member) {
      new_members += i32(is_new(element_in_unit(member)));
    }
    Run run;
    run.length =
        share_.rows * share_.whole_columns * blocking_.group + share_.ragged_rows * new_members;
    run.index_of = [this](const Expr& mark) {
      const Expr step = u32(mark) / blocking_.group;
      const Expr column = step & u32(tiling_.max_columns - 1);
      const Expr unit = u32(share_.first_unit) + column * u32(share_.unit_stride);
      const Expr y = u32(share_.first_y) + (step >> tiling_.column_shift) * u32(share_.y_stride);
      const Expr element = element_in_unit(i32(u32(mark) % blocking_.group));
      const Expr in_last = u32(in_short_row(in_.row_length, unit_, element));
      return y * u32(in_.row_length) +
             select(unit == u32(in_.row_length / unit_), in_last,
                    in_whole_unit(unit, u32(element), unit_, in_.channels));
    };
    return run;
  }

  using Merge = State (Fold::*)(const State&, const State&) const;

  // Merges dimension `axis` of `input` from `extent` down to `target`, as a tree of stages.
  Func merge_down(Func input, const std::vector<Var>& vars, int axis, int extent, int target,
                  std::vector<MergeLevel>& levels, Merge how = &Fold::merge_in_task) const {
    const auto merge = [&](const State& a, const State& b) { return (fold_.*how)(a, b); };
    while (extent > target) {
      const int radix = radix_of(extent / target);
      extent /= radix;
      const auto part = [&](int i) {
        std::vector<Expr> at(vars.begin(), vars.end());
        at[axis] += i * extent;
        return state_of(input(at));
      };
      State merged = merge(part(0), part(1));
      if (radix > 2) merged = merge(merged, radix == 3 ? part(2) : merge(part(2), part(3)));
      Func level("merged");
      level(vars) = Tuple(merged);
      levels.push_back({level, extent});
      input = level;
    }
    return input;
  }

  // (channel, slot, block). Three channels leave the fourth unused; one or two are merged last.
  Func merged_lanes() {
    const std::vector<Var> vars = {s_.lane, s_.slot, s_.block};
    Func wide("wide");
    wide(vars) = Tuple(fold_.widen(state_of(s_.runs(s_.lane, s_.slot, s_.block)), ended_run()));
    if (blocking_.lanes == period_) s_.lane_merges.push_back({wide, period_});
    Func periodic = merge_down(wide, vars, 0, blocking_.lanes, period_, s_.lane_merges);
    if (period_ == 1 || period_ == 4) return periodic;

    const auto lane = [&](const Expr& i) { return state_of(periodic(i, s_.slot, s_.block)); };
    const auto part = [&](int i) {
      return choose(in_.channels == 3, lane(min(s_.lane, 2) + 3 * i),
                    i < 3 ? lane(s_.lane + 4 * i) : fold_.identity());
    };
    Func by_channel("by_channel");
    by_channel(vars) =
        Tuple(period_ == 3 ? lane(min(s_.lane, 2))
                           : fold_.merge_in_task(fold_.merge_in_task(part(0), part(1)),
                                                 fold_.merge_in_task(part(2), part(3))));
    s_.lane_merges.push_back({by_channel, 4});
    return by_channel;
  }

  Func merged_to_channels(Func lanes) {
    if (period_ == 1) return lanes;
    for (const int apart : {2, 1}) {
      const auto lane = [&](const Expr& i) { return state_of(lanes(i, s_.slot, s_.block)); };
      Func merged("merged");
      merged(s_.lane, s_.slot, s_.block) =
          Tuple(choose(in_.channels <= apart,
                       fold_.merge(lane(s_.lane), lane((s_.lane + apart) % 4)), lane(s_.lane)));
      s_.lane_merges.push_back({merged, 4});
      lanes = merged;
    }
    return lanes;
  }

  void define_row_output() {
    const Expr part_steps = in_.row_length / in_.parts / unit_ + 1;
    const Expr job_tasks =
        blocking_.slots > 1 ? Expr(1) : deferred(divided_up(blocking_.task_steps, part_steps));
    RDom place(0, in_.channels, 0, job_tasks, 0, deferred(divided_up(tiling_.tasks, job_tasks)),
               "place");
    if (blocking_.slots == 1) place.where(place.y < deferred(tiling_.tasks - place.z * job_tasks));
    const Expr task = place.z * job_tasks + place.y;
    const Expr total = fold_.results(state_of(s_.task_totals(place.x, task)), {})[0];
    Expr y = u32(task);
    const Expr part = Divisor(in_.parts).take_from(y);
    s_.output = Func("output");
    s_.output(s_.element, s_.index) = undef<double>();
    s_.output(unchecked(part * in_.channels + place.x), unchecked(i32(y))) = in_.finish_row(total);
    s_.place = place;
  }

  void define_task_totals(const Func& block_totals) {
    const std::vector<Var> vars = {s_.channel, s_.slot, s_.task};
    RDom next(0, tiling_.blocks_per_task, "task_block");
    const Expr first = s_.task * tiling_.blocks_per_task;
    next.where(next < deferred(tiling_.blocks - first));
    s_.slot_totals = Func("slot_totals");
    s_.slot_totals(vars) = Tuple(fold_.identity());
    update_together(s_.slot_totals(vars),
                    fold_.merge_in_task(state_of(s_.slot_totals(vars)),
                                        state_of(block_totals(s_.channel, s_.slot, first + next))));
    s_.task_blocks = next;

    const Func top = merge_down(s_.slot_totals, vars, 1, blocking_.slots, 1, s_.slot_merges);
    s_.task_totals = Func("task_totals");
    s_.task_totals(s_.channel, s_.task) = Tuple(state_of(top(s_.channel, 0, s_.task)));
  }

  // (channel, slot), of which slot 0 has the totals.
  Func merged_tasks() {
    const std::vector<Var> vars = {s_.channel, s_.slot};
    RDom round(0, (tiling_.tasks + blocking_.slots - 1) / blocking_.slots, "round");
    const Expr task = round * blocking_.slots + s_.slot;
    if (blocking_.slots > 1) round.where(task < tiling_.tasks);
    const Expr stored = unsafe_promise_clamped(task, 0, tiling_.tasks - 1);
    s_.gathered = Func("gathered");
    s_.gathered(vars) = Tuple(fold_.identity());
    update_together(s_.gathered(vars), fold_.merge(state_of(s_.gathered(vars)),
                                                   state_of(s_.task_totals(s_.channel, stored))));
    return merge_down(s_.gathered, vars, 1, blocking_.slots, 1, s_.gather_merges, &Fold::merge);
  }

  State total_of_channel(const Func& totals) const {
    const auto at = [&](const Expr& channel) { return state_of(totals(channel, 0)); };
    if (period_ == 1) return at(s_.channel);
    const auto part = [&](int i) {
      const Expr channel = s_.channel + i * kept_channels();
      return choose(channel < select(in_.channels == 3, 3, 4), at(clamp(channel, 0, 3)),
                    fold_.identity());
    };
    return fold_.merge(fold_.merge(at(s_.channel), part(1)), fold_.merge(part(2), part(3)));
  }

  void define_output(const Func& totals) {
    const Expr length = u32(in_.row_length);
    const Expr row_pixels = select(in_.channels == 3, length / 3, length >> u32(in_.channels) / 2);
    const Expr pixels = u64(row_pixels) * u64(in_.height);
    const State results =
        fold_.results(total_of_channel(totals), {pixels, width(), in_.statistic.root});
    s_.results = Func("results");
    s_.results(s_.channel) = Tuple(results);

    s_.output = Func("output");
    if (period_ == 1) {
      s_.output(s_.index) = mux(s_.index, state_of(s_.results(0)));
      return;
    }
    const Expr second = s_.index >= kept_channels();
    const State of_channel =
        state_of(s_.results(clamp(s_.index - select(second, kept_channels(), 0), 0, 3)));
    s_.output(s_.index) = select(second, of_channel.back(), of_channel.front());
  }

  FoldStages s_;
  const Fold& fold_;
  const FoldProblem& in_;
  FoldBlocking blocking_;
  int unit_;
  int period_;
  Tiling tiling_;
  Tiling::Share share_;
};

}  // namespace

FoldProblem::FoldProblem(const Statistic& whole)
    : statistic(whole),
      row_length(whole.terms.extent().row_length),
      height(whole.terms.extent().height),
      channels(whole.terms.extent().channels),
      sources(sources_of(whole.terms)) {
  // Only a mask or separate results tell channels apart.
  const bool merges = Internal::is_const_one(whole.merges_channels);
  if (Internal::is_const_one(channels) || (merges && !whole.mask.defined())) {
    channels = 1;
  } else {
    mode = merges ? Channels::merged : Channels::apart;
  }
}

FoldProblem::FoldProblem(const LineStatistic& line, const Expr& row_parts)
    : FoldProblem(line.of_line) {
  parts = row_parts;
  finish_row = line.finish;
}

FoldStages fold_by_blocks(const FoldProblem& problem, const FoldBlocking& blocking) {
  return Builder(problem, blocking).build();
}

}  // namespace sylvite::gen
