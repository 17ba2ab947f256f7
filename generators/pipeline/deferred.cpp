#include "generators/pipeline/deferred.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

struct Formula {
  std::vector<std::string> variables;
  Expr value;
  bool is_invariant = false;  // Whether it depends on the pipeline's arguments alone.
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

class FindFields : public IRGraphVisitor {
 public:
  explicit FindFields(std::string func) : func_(std::move(func)) {}
  std::set<int> found;

 private:
  using IRGraphVisitor::visit;
  void visit(const Call* call) override {
    if (call->name == func_) found.insert(call->value_index);
    IRGraphVisitor::visit(call);
  }
  std::string func_;
};

// Replaces the deferred values inside a new one by their formulas. Given `kept`, it leaves a
// variable for each invariant one instead. As an argument, Halide then hoists that value out of
// every loop and off the GPU; LLVM would not move a division.
class Flatten : public IRMutator {
 public:
  explicit Flatten(std::map<std::string, Expr>* kept) : kept_(kept) {}

 private:
  using IRMutator::visit;
  Expr visit(const Call* call) override {
    const auto formula = formulas().find(call->name);
    if (formula == formulas().end()) return IRMutator::visit(call);
    if (kept_ != nullptr && formula->second.is_invariant) {
      (*kept_)[call->name] = call;
      return Variable::make(call->type, call->name);
    }
    return formula_of(call, mutate(call->args));
  }

  std::map<std::string, Expr>* kept_;
};

Expr call_of(const Expr& formula, Call::CallType purity) {
  FindVariables all;
  formula.accept(&all);
  Formula entry;
  entry.is_invariant = std::all_of(all.found.begin(), all.found.end(), [](const auto& named) {
    return named.second.template as<Variable>()->param.defined();
  });
  std::map<std::string, Expr> kept;
  entry.value = common_subexpression_elimination(
      Flatten(entry.is_invariant ? nullptr : &kept).mutate(formula));

  std::vector<Expr> arguments;
  all.found.merge(kept);
  for (const auto& [name, argument] : all.found) {
    if (!expr_uses_var(entry.value, name)) continue;
    entry.variables.push_back(name);
    arguments.push_back(argument);
  }
  const std::string name = "deferred_" + std::to_string(formulas().size());
  formulas()[name] = entry;
  return Call::make(formula.type(), name, arguments, purity);
}

}  // namespace

Expr deferred(const Expr& formula) {
  const Expr value = simplify(formula);
  return is_const(value) ? value : call_of(value, Call::PureExtern);
}

void update_together(FuncRef state, std::vector<Expr> values) {
  const Expr never = call_of(const_false(), Call::Extern);  // Impure, so that it is not hoisted.
  for (int field = 0; field < static_cast<int>(values.size()); ++field) {
    Expr& value = values[field];
    FindFields read(state.function().name());
    value.accept(&read);
    for (const int other : read.found) {
      if (other != field) value = select(never, cast(value.type(), state[other]), value);
    }
  }
  state = Tuple(values);
}

Expr formula_of(const Call* call, const std::vector<Expr>& arguments) {
  const auto formula = formulas().find(call->name);
  if (formula == formulas().end()) return {};
  std::map<std::string, Expr> by_name;
  for (size_t i = 0; i < arguments.size(); ++i)
    by_name[formula->second.variables[i]] = arguments[i];
  return common_subexpression_elimination(substitute(by_name, formula->second.value));
}

}  // namespace sylvite::gen
