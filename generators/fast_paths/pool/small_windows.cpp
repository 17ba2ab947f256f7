#include "generators/fast_paths/pool/forms.h"

namespace sylvite::gen {

using namespace Halide;

// `totals` is along and deep, for each source row that the group's windows reach.
WindowStages pool_small_windows(const WindowArguments& in, const WindowBlocking& blocking,
                                int stride) {
  constexpr int kMostSide = 3;
  const Combiner& combiner = in.combiner;
  WindowWalk walk(in, blocking, blocking.lanes, true);
  WindowStages& s = walk.stages;
  const WindowWalk::Position& at = walk.at();
  const std::vector<Var> vars = walk.vars();
  const int last_top = stride * (blocking.vectors - 1);
  const Expr top = deferred(in.y.start(at.y));
  const Expr y = clamp(top + s.row, 0, deferred(min(top + last_top + in.y.window, in.y.size) - 1));
  const auto term = [&](const Expr& along, const Expr& deep) {
    return in.term(
        deferred((in.x.first(at.x) + along) * in.channels) + walk.first_channel(0) + s.lane,
        deferred(in.src_row(at.volume, in.z.first(at.z) + deep, y)));
  };
  s.totals = {Func("totals"), blocking.lanes, last_top + kMostSide};
  Func& totals = s.totals.func;
  totals(vars) = term(0, 0);
  totals(vars) = combiner.combine(totals(vars), term(1 + only_if(in.x.count(at.x) == 2), 0));
  const RDom three = only_if(in.x.count(at.x) == 3);
  totals(vars) = combiner.combine({totals(vars), term(1 + three, 0), term(2, 0)});
  RDom far(0, kMostSide, 1, in.z.window - 1, "far");
  far.where(far.x < in.x.count(at.x));
  far.where(far.y < in.z.count(at.z));
  totals(vars) = combiner.combine(totals(vars), term(far.x, far.y));
  s.far = far;

  // A row outside has repeated one of the window's own, which a max does not mind.
  const auto of_row = [&](int down) {
    const Expr row = stride * s.row + down;
    const Expr total = walk.value_of(s.totals, s.lane, row);
    if (combiner.is_max()) return total;
    // Not select(): x86 would widen its condition to a mask again at every use.
    const Expr kept = deferred(~((top + row) | (in.y.size - 1 - top - row)) >> 31);
    return reinterpret(total.type(), bits_of(total) & cast(bits_of(total).type(), kept));
  };
  return walk.finish(branch(in.y.window == kMostSide,
                            combiner.combine({of_row(0), of_row(1), of_row(2)}),
                            combiner.combine(of_row(0), of_row(1))));
}

}  // namespace sylvite::gen
