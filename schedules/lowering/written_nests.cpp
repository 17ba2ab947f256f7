#include "schedules/lowering/written_nests.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Halide takes any memory that is not one of its parameters to start on a vector's boundary, which
// a pointer into a row does not.
class ForgetAlignment : public IRMutator {
  using IRMutator::visit;

  Expr visit(const Load* load) override {
    return Load::make(load->type, load->name, mutate(load->index), {}, {}, load->predicate, {});
  }
  Stmt visit(const Store* store) override {
    return Store::make(store->name, mutate(store->value), mutate(store->index), {},
                       store->predicate, {});
  }
};

// The simplifier takes any two scalars side by side for a ramp, a + (b - a) * lane. That is exact
// only for unsigned integers, so others are put together as their bits.
class JoinAsBits : public IRMutator {
  using IRMutator::visit;

  Expr visit(const Shuffle* shuffle) override {
    std::vector<Expr> parts = mutate(shuffle->vectors);
    if (shuffle->type.is_uint() || parts.front().type().is_vector())
      return Shuffle::make(parts, shuffle->indices);
    for (Expr& part : parts) part = reinterpret(part.type().with_code(Type::UInt), part);
    return reinterpret(shuffle->type, Shuffle::make(parts, shuffle->indices));
  }
};

// The simplifier gives two neighbouring statements that name the same value one new name for it,
// but leaves loads and stores with the old ones. So while it runs, each pointer is wrapped in its
// name.
class WrapPointers : public IRMutator {
 public:
  explicit WrapPointers(bool wraps) : wraps_(wraps) {}

 private:
  using IRMutator::visit;

  Stmt visit(const LetStmt* let) override {
    const Expr& value = let->value;
    const Call* wrapper = value.as<Call>();
    Expr next = value;
    if (wraps_ && value.type().is_handle())
      next = Call::make(value.type(), let->name, {value}, Call::PureExtern);
    if (!wraps_ && wrapper != nullptr && wrapper->name == let->name) next = wrapper->args[0];
    return LetStmt::make(let->name, next, mutate(let->body));
  }

  bool wraps_;
};

// Where a named vector widens, find_intrinsics() lifts its loads out, and so past any names that
// are bound within it. So those are spelled out in the loads' indexes first.
class SpellOutIndexes : public IRMutator {
  using IRMutator::visit;

  Expr named(const Expr& value) {
    const ScopedValue<bool> scope(is_in_vector_, is_in_vector_ || value.type().is_vector());
    return mutate(value);
  }

  Stmt visit(const LetStmt* let) override {
    return LetStmt::make(let->name, named(let->value), mutate(let->body));
  }
  Expr visit(const Let* let) override {
    const Expr value = named(let->value);
    const ScopedBinding<Expr> binding(is_in_vector_, inner_, let->name, value);
    return Let::make(let->name, value, mutate(let->body));
  }
  Expr visit(const Load* load) override {
    const ScopedValue<bool> scope(is_in_index_, true);
    return IRMutator::visit(load);
  }
  Expr visit(const Variable* variable) override {
    const Expr* value = is_in_index_ ? inner_.find(variable->name) : nullptr;
    return value != nullptr ? mutate(*value) : variable;
  }

  Scope<Expr> inner_;
  bool is_in_vector_ = false, is_in_index_ = false;
};

class ReplaceBody : public Pass {
 public:
  ReplaceBody(Stmt nest, const Target& target) : nest_(std::move(nest)), target_(target) {}

 private:
  using IRMutator::mutate;

  Stmt mutate(const Stmt&) override {
    has_matched = true;
    const Stmt exact = JoinAsBits().mutate(lower_unsafe_promises(nest_, target_));
    const Stmt wrapped = WrapPointers(true).mutate(flatten_nested_ramps(exact));
    const Stmt simple =
        SpellOutIndexes().mutate(WrapPointers(false).mutate(simplify(simplify(wrapped))));
    // Hoisting moves work off a GPU. On a CPU, LLVM does it, and Halide's would lose a pointer's
    // name.
    if (target_.has_gpu_feature()) return find_intrinsics(hoist_loop_invariant_values(simple));
    return ForgetAlignment().mutate(find_intrinsics(simple));
  }

  Stmt nest_;
  Target target_;
};

}  // namespace

void replace_body(const Lowering& lowering, const Stmt& nest) {
  lowering.add<ReplaceBody>(__func__, nest, lowering.target());
}

}  // namespace sylvite::gen
