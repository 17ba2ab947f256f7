#include "generators/deferred.h"

#include <map>
#include <string>
#include <vector>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

struct Formula {
  std::vector<std::string> variables;
  Expr value;
};

std::map<std::string, Formula>& formulas() {
  static std::map<std::string, Formula> by_name;
  return by_name;
}

class FindVariables : public IRGraphVisitor {
 public:
  std::map<std::string, Expr> found;

 private:
  using IRGraphVisitor::visit;
  void visit(const Variable* variable) override { found[variable->name] = variable; }
};

class Expand : public IRMutator {
  using IRMutator::visit;
  Expr visit(const Call* call) override {
    const auto formula = formulas().find(call->name);
    if (formula == formulas().end()) return IRMutator::visit(call);
    std::map<std::string, Expr> arguments;
    for (size_t i = 0; i < call->args.size(); ++i) {
      arguments[formula->second.variables[i]] = mutate(call->args[i]);
    }
    return common_subexpression_elimination(substitute(arguments, formula->second.value));
  }
};

}  // namespace

Expr deferred(const Expr& formula) {
  const Expr value = simplify(formula);
  if (is_const(value)) return value;
  FindVariables variables;
  formula.accept(&variables);
  Formula entry{{}, Expand().mutate(value)};
  std::vector<Expr> arguments;
  for (const auto& [name, variable] : variables.found) {
    entry.variables.push_back(name);
    arguments.push_back(variable);
  }
  const std::string name = "deferred_" + std::to_string(formulas().size());
  formulas()[name] = entry;
  return Call::make(formula.type(), name, arguments, Call::PureExtern);
}

void expand_deferred_values(Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new Expand);
}

}  // namespace sylvite::gen
