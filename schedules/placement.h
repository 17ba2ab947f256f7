#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

// Computes `func` at `level`, over `extent` values of `var` and one of every other variable.
// Halide cannot work that out under an RDom's predicate, and registers need constant sizes.
inline Halide::Func& compute_one(Halide::Func& func, const Halide::LoopLevel& level,
                                 const Halide::Var& var, int extent) {
  for (const Halide::Var& other : func.args()) {
    if (!other.same_as(var)) func.bound_extent(other, 1);
  }
  return func.compute_at(level).bound(var, 0, extent);
}

// The same for `lanes` values of its first variable and, unless `rows` is 0, that many of its
// second, unrolled. Those two are innermost in each of the definitions that this returns.
inline std::vector<Halide::Stage> place_lanes(Halide::Func& func, const Halide::LoopLevel& level,
                                              int lanes, int rows) {
  const std::vector<Halide::Var> vars = func.args();
  std::vector<Halide::VarOrRVar> inner = {vars[0]};
  func.compute_at(level).bound(vars[0], 0, lanes);
  if (rows > 0) func.bound(inner.emplace_back(vars[1]).var, 0, rows);
  for (size_t i = inner.size(); i < vars.size(); ++i) func.bound_extent(vars[i], 1);

  std::vector<Halide::Stage> stages = {func};
  for (int i = 0; i < func.num_update_definitions(); ++i) {
    std::vector<Halide::VarOrRVar> order = inner;
    for (const Halide::RVar& step : func.rvars(i)) order.emplace_back(step);
    stages.push_back(func.update(i).reorder(order).never_partition_all());
  }
  for (Halide::Stage& stage : stages) {
    if (rows > 0) stage.unroll(vars[1]);
  }
  return stages;
}

// Declares that an update's steps along `var` do not depend on each other, where Halide cannot see
// it, so that the loop may be moved past the update's others.
inline Halide::Stage with_independent(Halide::Func& func, int update, const Halide::RVar& var) {
  for (Halide::Internal::Dim& loop : func.function().update(update).schedule().dims()) {
    if (loop.var == var.name()) loop.dim_type = Halide::Internal::DimType::PureRVar;
  }
  return func.update(update);
}

}  // namespace sylvite::gen
