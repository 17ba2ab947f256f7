#include "generators/fast_paths/pool/forms.h"

namespace sylvite::gen {

using namespace Halide;

WindowStages pool_whole_planes(const WindowArguments& in, const WindowBlocking& blocking) {
  const int lanes = blocking.lanes;
  const Combiner& combiner = in.combiner;
  WindowWalk walk(in, blocking, 1, false);
  WindowStages& s = walk.stages;
  const Expr& x = walk.at().x;
  const Expr steps = deferred(divided_up(in.x.count(x), lanes));
  // A load at the end of a row is moved back to end with it.
  const auto term = [&](const Expr& step, const Expr& src_row) {
    const Expr wanted = in.x.first(x) + step * lanes;
    const Expr start = deferred(min(wanted, in.x.size - lanes));
    const Type narrow = UInt(std::min(combiner.narrow().bits(), 32));
    const Expr is_new = cast(narrow, s.lane) - deferred(cast(narrow, wanted - start)) <
                        deferred(cast(narrow, min(in.x.count(x) - step * lanes, lanes)));
    return select(is_new, in.term(start + s.lane, src_row), combiner.identity());
  };
  walk.define_totals(steps, {{[&](const Expr&) { return steps; }, term}});

  LaneStage last = s.totals;
  while (last.lanes > 1) {
    const LaneStage half{Func("merged"), last.lanes / 2, last.rows};
    half.func(walk.vars()) = combiner.combine(walk.value_of(last, s.lane, s.row),
                                              walk.value_of(last, s.lane + half.lanes, s.row));
    last = s.merges.emplace_back(half);
  }
  return walk.finish(walk.value_of(last, s.lane, s.row));
}

}  // namespace sylvite::gen
