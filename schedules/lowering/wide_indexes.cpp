#include "schedules/lowering/wide_indexes.h"

#include <set>
#include <string>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

using Names = std::set<std::string>;

bool is_stride(const Variable* variable) {
  return variable->name.find(".stride.") != std::string::npos;
}

class FindStrides : public IRGraphVisitor {
 public:
  explicit FindStrides(const Names& strided) : strided_(strided) {}
  bool found = false;

 private:
  using IRGraphVisitor::visit;
  void visit(const Variable* variable) override {
    found = found || is_stride(variable) || strided_.count(variable->name) > 0;
  }
  void visit(const Load*) override {}  // Its value does not grow with its index.

  const Names& strided_;
};

// Each let that involves a stride gains a 64-bit twin. Halide has simplified on the assumption that
// nothing overflows, so its arithmetic holds just as well when wider.
class WidenIndexes : public Pass {
  using IRMutator::visit;

  bool is_strided(const Expr& value) const {
    FindStrides finder(strided_);
    if (value.type().element_of() == Int(32)) value.accept(&finder);
    return finder.found;
  }

  Expr wide(const Expr& value) {
    const Type type = value.type().with_bits(64);
    if (const auto* ramp = value.as<Ramp>()) {
      return Ramp::make(wide(ramp->base), wide(ramp->stride), ramp->lanes);
    }
    if (!is_strided(value)) return cast(type, mutate(value));
    if (const auto* variable = value.as<Variable>()) {
      return strided_.count(variable->name) > 0 ? Variable::make(type, variable->name + ".wide")
                                                : cast(type, value);
    }
    if (const auto* op = value.as<Add>()) return Add::make(wide(op->a), wide(op->b));
    if (const auto* op = value.as<Sub>()) return Sub::make(wide(op->a), wide(op->b));
    if (const auto* op = value.as<Mul>()) return Mul::make(wide(op->a), wide(op->b));
    if (const auto* op = value.as<Broadcast>()) return Broadcast::make(wide(op->value), op->lanes);
    if (const auto* op = value.as<Select>()) {
      return Select::make(mutate(op->condition), wide(op->true_value), wide(op->false_value));
    }
    if (const auto* op = value.as<Let>()) return wide(substitute(op->name, op->value, op->body));
    if (const auto* op = value.as<Shuffle>()) {
      std::vector<Expr> vectors = op->vectors;
      for (Expr& vector : vectors) vector = wide(vector);
      return Shuffle::make(vectors, op->indices);
    }
    if (const auto* op = value.as<Call>()) {  // Such as an addition of a narrower constant.
      if (const Expr plain = lower_intrinsic(op); plain.defined()) return wide(plain);
    }
    // This fails to link, unless it is the twin of a value that no index uses.
    return Call::make(type, "sylvite_cannot_widen_this_index", {}, Call::PureExtern);
  }

  Expr index_of(const Expr& index) {
    if (!is_strided(index)) return mutate(index);
    has_matched = true;
    return wide(index);
  }

  Expr visit(const Load* load) override {
    return Load::make(load->type, load->name, index_of(load->index), load->image, load->param,
                      mutate(load->predicate), load->alignment);
  }

  Stmt visit(const Store* store) override {
    return Store::make(store->name, mutate(store->value), index_of(store->index), store->param,
                       mutate(store->predicate), store->alignment);
  }

  template <class Binding>
  auto with_twin(const Binding* let) {
    if (!is_strided(let->value)) return IRMutator::visit(let);
    const Expr twin = wide(let->value);
    const bool is_new = strided_.insert(let->name).second;
    auto body = mutate(let->body);
    if (is_new) strided_.erase(let->name);
    if (stmt_or_expr_uses_var(body, let->name))
      body = Binding::make(let->name, mutate(let->value), body);
    const std::string name = let->name + ".wide";
    return stmt_or_expr_uses_var(body, name) ? Binding::make(name, twin, body) : body;
  }

  Expr visit(const Let* let) override { return with_twin(let); }
  Stmt visit(const LetStmt* let) override { return with_twin(let); }

  Names strided_;
};

}  // namespace

void widen_strided_indexes(const Lowering& lowering) {
  lowering.add<WidenIndexes>(__func__);
}

}  // namespace sylvite::gen
