#include "generators/rescale/rescale.h"

#include "generators/divisor.h"
#include "generators/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

RescaleStages::Update add_update(Func output, const RescaleArguments& in, const RescalePath& path,
                                 const Expr& applies) {
  const int step_elements = path.lanes * path.threads;
  const int item_elements = step_elements * path.steps;
  const Expr pieces = deferred(divided_up(in.row_length, item_elements));
  const Expr items = deferred(u32(pieces) * u32(in.height));
  const Expr task_items =
      path.task_items > 0
          ? Expr(path.task_items)
          : deferred(divided_up(path.task_elements, min(in.row_length, item_elements)));
  const Expr tasks = deferred(select(applies, i32((items - 1) / u32(task_items) + 1), 0));
  RDom at({{0, path.lanes}, {0, path.steps}, {0, path.threads}, {0, task_items}, {0, tasks}},
          "path" + std::to_string(output.num_update_definitions()));
  const RescaleStages::Update update{Func("coefficients"), at[0], at[1], at[2], at[3], at[4]};
  const auto& [unused, lane, step, thread, item, task] = update;

  Expr y = u32(task) * u32(task_items) + u32(item);
  const Expr first = deferred(Divisor(pieces).take_from(y) * item_elements);
  const Expr room = deferred(in.row_length - first);
  const Expr start = step * step_elements + thread * path.lanes;
  at.where(item < deferred(i32(min(items - u32(task) * u32(task_items), u32(task_items)))));
  if (path.threads == 1) at.where(step < deferred(divided_up(room, step_elements)));
  at.where(likely(start + lane < room));

  Func line = update.coefficients;
  line() = Tuple(coefficients(in.mapping));
  const std::vector<Expr> place = {unchecked(first + start + lane), unchecked(i32(y))};
  Expr value = mapped(in.mapping, Tuple(line()).as_vector(), in.src(place));
  if (in.mask.defined()) {
    const Expr x = path.channels > 0
                       ? deferred((first + start) / path.channels) + lane / path.channels
                       : i32(Divisor(in.channels).quotient(u32(first + start + lane)));
    value = select(in.mask(unchecked(x), place[1]) != 0, value, output(place));
  }
  output(place) = value;
  return update;
}

}  // namespace

RescaleStages rescale(const RescaleArguments& in, const std::vector<RescalePath>& paths) {
  RescaleStages stages{{}, Func("output")};
  stages.output(Var("element"), Var("y")) = undef(in.mapping.result);
  Expr open = Internal::const_true();
  for (const RescalePath& path : paths) {
    stages.updates.push_back(add_update(stages.output, in, path, open && path.applies));
    open = open && !path.applies;
  }
  return stages;
}

}  // namespace sylvite::gen
