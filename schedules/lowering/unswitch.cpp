#include "schedules/lowering/unswitch.h"

#include "schedules/lowering/take_arm.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Each level of branches can double a loop's code.
constexpr int kMostLevels = 3;

// The condition of the outermost branch that depends on nothing in the loop.
class FindSwitch : public IRVisitor {
 public:
  Expr found;

 private:
  using IRVisitor::visit;

  template <class Binding>
  void visit_binding(const Binding* binding) {
    const ScopedBinding<> bound(inner_, binding->name);
    IRVisitor::visit(binding);
  }
  void visit(const Let* let) override { visit_binding(let); }
  void visit(const LetStmt* let) override { visit_binding(let); }
  void visit(const For* loop) override { visit_binding(loop); }

  void visit(const Call* call) override {
    if (!found.defined() && is_branch(call) && call->args[0].type().is_scalar() &&
        is_pure(call->args[0]) && !expr_uses_vars(call->args[0], inner_))
      found = call->args[0];
    IRVisitor::visit(call);
  }

  Scope<> inner_;
};

class Unswitch : public Pass {
 public:
  explicit Unswitch(std::string loop) : loop_(std::move(loop)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    return ends_with(loop->name, "." + loop_) ? split(loop, kMostLevels) : IRMutator::visit(loop);
  }

  Stmt split(const Stmt& loop, int levels) {
    FindSwitch finder;
    loop.accept(&finder);
    if (levels == 0 || !finder.found.defined()) return loop;
    has_matched = true;
    const auto arm = [&](bool holds) {
      return split(TakeArm(finder.found, holds).mutate(loop), levels - 1);
    };
    return IfThenElse::make(finder.found, arm(true), arm(false));
  }

  std::string loop_;
};

}  // namespace

void unswitch_loops(const Lowering& lowering, const std::string& loop) {
  lowering.add<Unswitch>(__func__, loop);
}

}  // namespace sylvite::gen
