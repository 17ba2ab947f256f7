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

Exprs in_arm(const Expr& condition, bool holds, Exprs values) {
  TakeArm arm(condition, holds);
  for (Expr& value : values) value = arm.mutate(value);
  return values;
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
      return in_arm(outermost.found, holds, formula(given));
    });
  });
}

Exprs by_operand(Code& code, const Exprs& operands, const Formula& formula, Writer write) {
  const auto is_switch = [](const Expr& operand) { return operand.type().is_bool(); };
  const auto found = std::find_if(operands.begin(), operands.end(), is_switch);
  if (found == operands.end()) return write(code, operands, formula);
  return either(code, *found, formula(operands), [&](bool holds) {
    return write(code, operands, [&](Exprs given) {
      for (size_t i = 0; i < given.size(); ++i) {
        if (operands[i].same_as(*found)) given[i] = *found;
      }
      return in_arm(*found, holds, formula(given));
    });
  });
}

}  // namespace

Exprs unswitched_by_operands(Code& code, const Exprs& operands, const Formula& formula) {
  return by_operand(code, operands, formula, plainly);
}

Exprs unswitched(Code& code, const Exprs& operands, const Formula& formula) {
  return by_operand(code, operands, formula, by_arguments);
}

}  // namespace sylvite::gen
