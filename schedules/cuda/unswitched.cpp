#include "schedules/cuda/unswitched.h"

#include "schedules/fused/shared_work.h"
#include "schedules/lowering/take_arm.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class ArgumentsAlone : public IRGraphVisitor {
 public:
  bool holds = true;

 private:
  void visit(const Variable* variable) override { holds = holds && variable->param.defined(); }
  void visit(const Load*) override { holds = false; }
};

class OutermostSwitch : public IRGraphVisitor {
 public:
  Expr found;

 private:
  void visit(const Call* call) override {
    if (found.defined()) return;
    ArgumentsAlone arguments;
    if (is_branch(call)) {
      call->args[0].accept(&arguments);
      if (arguments.holds) found = call->args[0];
    }
    IRGraphVisitor::visit(call);
  }
};

using Writer = Exprs (*)(Code&, const Exprs&, const Formula&);

// The values of one arm or of the other.
Exprs either(Code& code, const Expr& condition, const Exprs& like,
             const std::function<Exprs(bool holds)>& arm) {
  std::vector<Array> registers;
  for (const Expr& value : like) registers.push_back(code.allocate(value.type(), 1));
  const auto take = [&](bool holds) {
    const Exprs taken = arm(holds);
    for (size_t i = 0; i < taken.size(); ++i) code.add(registers[i].store(0, taken[i]));
  };
  code.when(condition, [&] { take(true); }, [&] { take(false); });
  Exprs results;
  for (const Array& one : registers) results.push_back(code.let(one.load(0)));
  return results;
}

Exprs plainly(Code& code, const Exprs& operands, const Formula& formula) {
  return together_in_each_lane(code, 1, operands, formula);
}

Exprs by_arguments(Code& code, const Exprs& operands, const Formula& formula) {
  OutermostSwitch outermost;
  const Exprs values = formula(operands);
  for (const Expr& value : values) value.accept(&outermost);
  if (!outermost.found.defined()) return plainly(code, operands, formula);
  return either(code, outermost.found, values, [&](bool holds) {
    return by_arguments(code, operands, [&](const Exprs& given) {
      TakeArm arm(outermost.found, holds);
      Exprs results = formula(given);
      for (Expr& result : results) result = arm.mutate(result);
      return results;
    });
  });
}

// Of branches: 0 gives their conditions, and 1 and 2 their arms.
Formula part_of(const Formula& formula, int part) {
  return [=](const Exprs& given) {
    Exprs values = formula(given);
    for (Expr& value : values) value = Expr(value.as<Call>()->args[part]);
    return values;
  };
}

Exprs by_common_branch(Code& code, const Exprs& operands, const Formula& formula, Writer write) {
  const Exprs values = formula(operands);
  for (const Expr& value : values) {
    const Call* call = Call::as_intrinsic(value, {Call::if_then_else});
    if (call == nullptr || call->args.size() != 3 ||
        !graph_equal(call->args[0], values[0].as<Call>()->args[0]))
      return write(code, operands, formula);
  }
  const Exprs condition = plainly(
      code, operands, [&](const Exprs& given) { return Exprs{part_of(formula, 0)(given)[0]}; });
  return either(code, condition[0], values, [&](bool holds) {
    return by_common_branch(code, operands, part_of(formula, holds ? 1 : 2), write);
  });
}

}  // namespace

Exprs under_common_branches(Code& code, const Exprs& operands, const Formula& formula) {
  return by_common_branch(code, operands, formula, plainly);
}

Exprs unswitched(Code& code, const Exprs& operands, const Formula& formula) {
  return by_common_branch(code, operands, formula, by_arguments);
}

}  // namespace sylvite::gen
