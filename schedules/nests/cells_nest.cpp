#include "schedules/nests/cells_nest.h"

#include "generators/pipeline/divisor.h"

namespace sylvite::gen {

using namespace Halide;

WindowStages walk_by_cells(const WindowArguments& in, const WindowBlocking& blocking) {
  const int lanes = blocking.lanes;
  const Combiner& combiner = in.combiner;
  WindowWalk walk(in, blocking, 1, false);
  WindowStages& s = walk.stages;
  const Expr step_cells = deferred(select(in.x.dilation == 1, max(lanes / in.channels, 1), 1));
  const Expr step_elements = deferred(step_cells * in.x.dilation * in.channels);
  const Expr cells = in.x.count(s.x);
  const Expr steps = deferred(Divisor(step_cells).quotient(cast<uint32_t>(cells + step_cells - 1)));
  const Expr count = cast<int>(steps);
  const Expr first = deferred(in.x.first(s.x) * in.channels + s.vector * lanes);

  const auto is_real = [&](const Expr& step) {
    const Expr elements = min(cells - step * step_cells, step_cells) * in.channels;
    const Type narrow = UInt(std::min(combiner.narrow().bits(), 32));
    return cast(narrow, s.lane) < deferred(cast(narrow, min(elements - s.vector * lanes, lanes)));
  };
  // A whole load may run past its row only into other rows.
  const auto whole_steps = [&](const Expr& src_row) {
    const Expr has_spare_rows = in.src_is_dense && src_row < in.src_row(in.volumes, 0, 0) - lanes;
    const Expr room = in.x.size * in.channels - first - lanes;
    const Expr within = cast<int>(Divisor(step_elements).quotient(cast<uint32_t>(room))) + 1;
    return select(has_spare_rows, count, room < 0, 0, min(within, count));
  };
  const auto whole = [&](const Expr& step, const Expr& src_row) {
    return select(is_real(step), in.term(first + step * step_elements + s.lane, src_row),
                  combiner.identity());
  };
  const auto masked = [&](const Expr& step, const Expr& src_row) {
    const Expr element = first + step * step_elements + s.lane;
    return select(is_real(step), in.term_if(is_real(step), element, src_row), combiner.identity());
  };
  walk.define_totals(count, {{whole_steps, whole}, {[&](const Expr&) { return count; }, masked}});

  const auto of_cell = [&](const Expr& cell) -> Expr {
    const Expr lane = unsafe_promise_clamped(cell * in.channels + s.vector % lanes, 0, lanes - 1);
    return s.totals.func(lane, s.row, s.vector / lanes, s.x, s.item, s.task);
  };
  RDom cell(1, lanes - 1, "cell");
  cell.where(cell < deferred(min(cells, step_cells)));
  Func merged("merged");
  merged(walk.vars()) = of_cell(0);
  merged(walk.vars()) = combiner.combine(merged(walk.vars()), of_cell(cell));
  s.merges = {{merged, 1, 1}};
  return walk.finish(merged(walk.vars()));
}

}  // namespace sylvite::gen
