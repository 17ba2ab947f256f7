#include "schedules/cuda/unswitched.h"

#include "schedules/fused/shared_work.h"
#include "schedules/lowering/take_arm.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

using Formula = std::function<Exprs(const Exprs&)>;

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

}  // namespace

Exprs unswitched(Code& code, const Exprs& operands, const Formula& formula) {
  OutermostSwitch outermost;
  const Exprs values = formula(operands);
  for (const Expr& value : values) value.accept(&outermost);
  if (!outermost.found.defined()) return together_in_each_lane(code, 1, operands, formula);

  std::vector<Array> registers;
  for (const Expr& value : values) registers.push_back(code.allocate(value.type(), 1));
  const auto take = [&](bool holds) {
    const Exprs taken = unswitched(code, operands, [&](const Exprs& given) {
      TakeArm arm(outermost.found, holds);
      Exprs results = formula(given);
      for (Expr& result : results) result = arm.mutate(result);
      return results;
    });
    for (size_t i = 0; i < taken.size(); ++i) code.add(registers[i].store(0, taken[i]));
  };
  code.when(outermost.found, [&] { take(true); }, [&] { take(false); });
  Exprs results;
  for (const Array& one : registers) results.push_back(code.let(one.load(0)));
  return results;
}

}  // namespace sylvite::gen
