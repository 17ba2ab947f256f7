#include "schedules/lowering/branches.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class CountUses : public IRVisitor {
 public:
  explicit CountUses(std::string name) : name_(std::move(name)) {}
  int count = 0;

 private:
  using IRVisitor::visit;
  void visit(const Variable* variable) override { count += variable->name == name_ ? 1 : 0; }
  std::string name_;
};

template <class Node>
int uses_of(const std::string& name, const Node& node) {
  CountUses uses(name);
  node.accept(&uses);
  return uses.count;
}

// Binds the name in the innermost arm that holds all of its uses, if there is one.
class BindInArm : public IRMutator {
 public:
  BindInArm(std::string name, Expr value, int uses)
      : name_(std::move(name)), value_(std::move(value)), uses_(uses) {}
  bool is_bound = false;

 private:
  using IRMutator::visit;
  Expr visit(const Call* call) override {
    if (!call->is_intrinsic(Call::if_then_else) || call->args.size() < 3 ||
        call->args[0].type().is_vector()) {
      return IRMutator::visit(call);
    }
    std::vector<Expr> arguments = call->args;
    for (const int arm : {1, 2}) {
      if (uses_of(name_, arguments[arm]) < uses_) continue;
      arguments[arm] = mutate(arguments[arm]);
      if (!std::exchange(is_bound, true)) arguments[arm] = Let::make(name_, value_, arguments[arm]);
    }
    return Call::make(call->type, call->name, arguments, call->call_type);
  }

  std::string name_;
  Expr value_;
  int uses_;
};

// So that no value moves past a store, or into a loop.
bool is_one_store(const Stmt& statement) {
  const LetStmt* let = statement.as<LetStmt>();
  return let != nullptr ? is_one_store(let->body) : statement.as<Store>() != nullptr;
}

class SinkIntoBranches : public Pass {
  using IRMutator::visit;

  // Halide would branch for each lane. One test for the whole vector is far cheaper.
  Expr visit(const Call* call) override {
    if (!call->is_intrinsic(Call::if_then_else) || call->args.size() < 3)
      return IRMutator::visit(call);
    has_matched = true;
    if (call->args[0].type().is_scalar()) return IRMutator::visit(call);
    const Expr condition = mutate(call->args[0]);
    const Expr chosen = mutate(call->args[1]), otherwise = mutate(call->args[2]);
    if (const Broadcast* uniform = condition.as<Broadcast>())
      return branch(uniform->value, chosen, otherwise);
    return branch(VectorReduce::make(VectorReduce::Or, condition, 1),
                  Select::make(condition, chosen, otherwise), otherwise);
  }

  Expr visit(const Let* let) override { return sunk(let); }
  Stmt visit(const LetStmt* let) override {
    return is_one_store(let) ? sunk(let) : IRMutator::visit(let);
  }

  template <class Binding>
  decltype(Binding::body) sunk(const Binding* let) {
    const Expr value = mutate(let->value);
    const auto body = mutate(let->body);
    BindInArm binder(let->name, value, std::max(uses_of(let->name, body), 1));
    const auto bound = binder.mutate(body);
    return binder.is_bound ? bound : Binding::make(let->name, value, body);
  }
};

}  // namespace

void sink_into_branches(const Lowering& lowering) {
  lowering.add<SinkIntoBranches>(__func__);
}

}  // namespace sylvite::gen
