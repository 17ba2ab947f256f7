#include "schedules/fused/shared_work.h"

#include "schedules/lowering/branches.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Lets around a bundle of the values. What only one arm of a branch needs stays in that arm.
Expr with_shared_work_named(const Exprs& values) {
  const Lowering lowering(Target(), Lowering::Miss::expected);
  sink_into_branches(lowering);
  const Expr all = prepared(Call::make(Int(32), Call::bundle, values, Call::PureIntrinsic));
  return lowering.run(Evaluate::make(all)).as<Evaluate>()->value;
}

// Halide would move the shared work of a name's value out of its branches, but not that of a store.
Expr named(Code& code, const Expr& value) {
  const Expr* inner = &value;
  while (inner->as<Let>() != nullptr) inner = &inner->as<Let>()->body;
  const Call* choice = Call::as_intrinsic(*inner, {Call::if_then_else});
  if (choice == nullptr || choice->args[0].type().is_scalar()) return code.let(value);
  const Array registers = code.allocate(value.type().element_of(), value.type().lanes());
  code.add(registers.store(0, value));
  return code.let(registers.load(0, value.type().lanes()));
}

}  // namespace

Exprs together_in_each_lane(Code& code, int lanes, const Exprs& operands,
                            const std::function<Exprs(const Exprs&)>& formula) {
  std::map<std::string, Expr> known;
  Exprs stand_ins;
  for (const Expr& operand : operands) {
    const std::string name = unique_name("operand");
    known[name] = operand;
    stand_ins.push_back(Variable::make(operand.type().element_of(), name));
  }
  const auto worked_out = [&](const Expr& value) {
    std::vector<std::string> names;
    Exprs used;
    bool is_vector = false;
    for (const auto& [name, operand] : known) {
      if (!expr_uses_var(value, name)) continue;
      names.push_back(name);
      is_vector = used.emplace_back(operand).type().is_vector() || is_vector;
    }
    return named(code, in_each_lane(is_vector ? lanes : 1, used, [&](const Exprs& given) {
                   std::map<std::string, Expr> by_name;
                   for (size_t i = 0; i < names.size(); ++i) by_name[names[i]] = given[i];
                   return Exprs{substitute(by_name, value)};
                 })[0]);
  };
  Expr rest = with_shared_work_named(formula(stand_ins));
  for (; rest.as<Let>() != nullptr; rest = Expr(rest.as<Let>()->body))
    known[rest.as<Let>()->name] = worked_out(rest.as<Let>()->value);
  Exprs values;
  for (const Expr& value : rest.as<Call>()->args) {
    const Expr own = worked_out(value);
    values.push_back(each_repeated(own, lanes / own.type().lanes()));
  }
  return values;
}

}  // namespace sylvite::gen
