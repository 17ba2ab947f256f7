#include "generators/tiling/window_walk.h"

#include "generators/pipeline/divisor.h"

namespace sylvite::gen {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

WindowWalk::WindowWalk(const WindowArguments& in, const WindowBlocking& blocking, int channel_lanes,
                       bool shares_rows)
    : in_(in),
      blocking_(blocking),
      channel_lanes_(channel_lanes),
      shares_rows_(shares_rows),
      group_rows_(shares_rows ? blocking.vectors : 1),
      vectors_(deferred(divided_up(in.channels, channel_lanes * blocking.vectors / group_rows_))),
      groups_(deferred(divided_up(in.y.outputs, group_rows_))),
      items_(u32(groups_) * u32(in.z.outputs) * u32(in.volumes)),
      task_items_(blocking.task_items) {
  if (takes_rows()) {
    const Expr reads = cast<float>(in.x.size * in.channels) * group_rows_ *
                       min(in.y.window, in.y.stride) * min(in.z.window, in.z.stride);
    task_items_ = deferred(i32(blocking.task_elements / reads) + 1);
    if (blocking.joins_pixels) {
      const RealCells inner = in.x.inner_outputs();
      joined_ = {deferred(inner.first), deferred(select(in.x.stride == 1, max(inner.count, 1), 1))};
    }
  } else {
    items_ *= u32(vectors_) * u32(in.x.outputs);
  }
  at_ = position_of(stages.vector, stages.x, stages.item, stages.task);
}

std::vector<Var> WindowWalk::vars() const {
  return {stages.lane, stages.row, stages.vector, stages.x, stages.item, stages.task};
}

Expr WindowWalk::value_of(const LaneStage& stage, const Expr& lane, const Expr& row) const {
  return stage.func(lane, row, stages.vector, stages.x, stages.item, stages.task);
}

// An item past the last stands for the last, so that a thread with nothing to store reads safely.
WindowWalk::Position WindowWalk::position_of(const Expr& vector, const Expr& x, const Expr& item,
                                             const Expr& task) const {
  const Expr first = u32(task) * u32(task_items_);
  Expr rest = deferred(first + min(u32(item), deferred(items_ - 1) - first));
  Position position{vector, x, {}, {}, {}, in_.channels};
  if (joins()) {
    position.x = deferred(x + select(x > joined_.first, joined_.count - 1, 0));
    position.length = deferred(select(x == joined_.first, joined_.count, 1) * in_.channels);
  }
  if (!takes_rows()) {
    position.vector = Divisor(vectors_).take_from(rest);
    position.x = Divisor(in_.x.outputs).take_from(rest);
  }
  position.y = Divisor(groups_).take_from(rest) * group_rows_;
  position.z = Divisor(in_.z.outputs).take_from(rest);
  position.volume = i32(rest);
  return position;
}

Expr WindowWalk::first_channel(const Position& position, const Expr& row) const {
  const Expr vector = shares_rows_ ? position.vector : position.vector * blocking_.vectors + row;
  return deferred(min(vector * channel_lanes_, position.length - channel_lanes_));
}

void WindowWalk::define_totals(const Expr& count, const std::vector<Steps>& ranges) {
  const Combiner& combiner = in_.combiner;
  const Var chain("chain"), down("down"), deep("deep");
  std::vector<Var> chain_vars = vars();
  chain_vars.insert(chain_vars.end(), {chain, down, deep});
  const Expr src_row = deferred(in_.src_row(at_.volume, in_.z.first(at_.z) + deep * in_.z.dilation,
                                            in_.y.first(at_.y) + down * in_.y.dilation));
  stages.chain = {Func("chain"), blocking_.lanes, blocking_.vectors};
  Func& narrow = stages.chain.func;
  narrow(chain_vars) = combiner.identity();
  Expr taken;
  for (const Steps& range : ranges) {
    RDom step(0, kMaxChain, "step");
    if (taken.defined()) step.where(step >= taken);
    taken = deferred(range.end(src_row) - chain * kMaxChain);
    step.where(step < taken);
    narrow(chain_vars) =
        combiner.combine(narrow(chain_vars), range.term(chain * kMaxChain + step, src_row));
  }

  RDom part(0, in_.x.window / kMaxChain + 1, 0, in_.y.window, 0, in_.z.window, "part");
  part.where(part.x < deferred(divided_up(count, kMaxChain)));
  part.where(part.y < in_.y.count(at_.y));
  part.where(part.z < in_.z.count(at_.z));
  std::vector<Expr> of_part(chain_vars.begin(), chain_vars.end() - 3);
  of_part.insert(of_part.end(), {part.x, part.y, part.z});
  stages.totals = {Func("totals"), blocking_.lanes, blocking_.vectors};
  Func& wide = stages.totals.func;
  wide(vars()) = combiner.widen(combiner.identity());
  wide(vars()) = combiner.combine(wide(vars()), combiner.widen(narrow(of_part)));
}

WindowStages WindowWalk::finish(const Expr& total) {
  const Expr divisor = deferred(in_.x.divisor(at_.x) * in_.z.divisor(at_.z)) *
                       deferred(in_.y.divisor(shares_rows_ ? at_.y + stages.row : at_.y));
  stages.results = {Func("results"), channel_lanes_, blocking_.vectors};
  stages.results.func(vars()) = in_.finish(total, divisor);
  define_output();
  return stages;
}

void WindowWalk::define_output() {
  const Expr most_vectors = joins() ? deferred(vectors_ * joined_.count) : vectors_;
  const Expr columns = joins() ? deferred(in_.x.outputs - joined_.count + 1) : in_.x.outputs;
  RDom place({{0, channel_lanes_},
              {0, blocking_.vectors},
              {0, takes_rows() ? most_vectors : 1},
              {0, takes_rows() ? columns : 1},
              {0, task_items_},
              {0, deferred(i32((items_ - 1) / u32(task_items_) + 1))}},
             "place");
  stages.place = {place[0], place[1], place[2], place[3], place[4], place[5]};
  const auto& [lane, row, vector, x, item, task] = stages.place;
  const Position at = position_of(vector, x, item, task);
  const Expr y = shares_rows_ ? at.y + row : at.y;
  place.where(item < deferred(i32(min(items_ - u32(task) * u32(task_items_), u32(task_items_)))));
  if (joins()) place.where(vector < deferred(divided_up(at.length, channel_lanes_)));
  if (group_rows_ > 1) place.where(deferred(y < in_.y.outputs));
  stages.output = Func("output");
  stages.output(stages.x, stages.row) = undef(stages.results.func.type());
  stages.output(unchecked(deferred(at.x * in_.channels) + first_channel(at, row) + lane),
                unchecked(deferred(in_.dst_row(at.volume, at.z, y)))) =
      stages.results.func(lane, row, vector, x, item, task);
}

WindowStages walk_by_channels(const WindowArguments& in, const WindowBlocking& blocking) {
  WindowWalk walk(in, blocking, blocking.lanes, false);
  const WindowStages& s = walk.stages;
  const Expr cells = in.x.count(walk.at().x);
  const auto term = [&](const Expr& step, const Expr& src_row) {
    const Expr x = in.x.first(walk.at().x) + step * in.x.dilation;
    return in.term(x * in.channels + walk.first_channel(s.row) + s.lane, src_row);
  };
  walk.define_totals(cells, {{[&](const Expr&) { return cells; }, term}});
  return walk.finish(walk.value_of(s.totals, s.lane, s.row));
}

}  // namespace sylvite::gen
