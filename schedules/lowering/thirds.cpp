#include "schedules/lowering/thirds.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

bool has_thirds(Type type) {
  return type.lanes() % 12 == 0 && __builtin_popcount(type.lanes() / 3) == 1;
}

// One third of a value's lanes, worked out from the same third of its operands where it can be.
class Third : public IRMutator {
 public:
  Third(const Expr& whole, int index) : lanes_(whole.type().lanes() / 3), first_(index * lanes_) {}

  using IRMutator::mutate;
  Expr mutate(const Expr& value) override {
    return value.type().is_scalar() ? value : IRMutator::mutate(value);
  }

 private:
  using IRMutator::visit;

  Expr sliced(const Expr& whole) const { return Shuffle::make_slice(whole, first_, 1, lanes_); }

  Expr visit(const Variable* variable) override { return sliced(variable); }
  Expr visit(const VectorReduce* sum) override { return sliced(sum); }
  Expr visit(const Let* let) override {
    return Let::make(let->name, let->value, mutate(let->body));
  }
  Expr visit(const Broadcast* same) override {
    return same->value.type().is_scalar() ? Broadcast::make(same->value, lanes_) : sliced(same);
  }
  Expr visit(const Ramp* ramp) override {
    if (ramp->base.type().is_vector()) return sliced(ramp);
    return Ramp::make(ramp->base + ramp->stride * first_, ramp->stride, lanes_);
  }
  Expr visit(const Cast* op) override {
    return Cast::make(op->type.with_lanes(lanes_), mutate(op->value));
  }
  Expr visit(const Reinterpret* op) override {
    if (op->value.type().lanes() != op->type.lanes()) return sliced(op);
    return Reinterpret::make(op->type.with_lanes(lanes_), mutate(op->value));
  }
  Expr visit(const Load* load) override {
    return Load::make(load->type.with_lanes(lanes_), load->name, mutate(load->index), {}, {},
                      mutate(load->predicate), {});
  }
  Expr visit(const Call* call) override {
    return Call::make(call->type.with_lanes(lanes_), call->name, mutate(call->args),
                      call->call_type);
  }
  Expr visit(const Shuffle* shuffle) override {
    if (shuffle->is_concat() && shuffle->vectors.size() == 3 &&
        shuffle->vectors[0].type() == shuffle->vectors[1].type() &&
        shuffle->vectors[0].type().lanes() == lanes_)
      return shuffle->vectors[first_ / lanes_];
    const auto first = shuffle->indices.begin() + first_;
    return Shuffle::make(shuffle->vectors, {first, first + lanes_});
  }

  int lanes_, first_;
};

class SplitInThirds : public Pass {
  using IRMutator::visit;

  static std::string name_of(const std::string& whole, int index) {
    return whole + ".third" + std::to_string(index);
  }

  Expr third_of(const Expr& whole, int index) {
    has_matched = true;
    return Third(whole, index).mutate(whole);
  }

  template <class Binding>
  auto split(const Binding* let) {
    if (!has_thirds(let->value.type())) return IRMutator::visit(let);
    const Expr whole = mutate(let->value);
    auto body = mutate(let->body);
    for (int i = 2; i >= 0; --i)
      body = Binding::make(name_of(let->name, i), third_of(whole, i), body);
    return body;
  }

  Expr visit(const Let* let) override { return split(let); }
  Stmt visit(const LetStmt* let) override { return split(let); }

  Expr visit(const Variable* variable) override {
    if (!has_thirds(variable->type)) return variable;
    const Type type = variable->type.with_lanes(variable->type.lanes() / 3);
    std::vector<Expr> thirds(3);
    for (int i = 0; i < 3; ++i) thirds[i] = Variable::make(type, name_of(variable->name, i));
    return Shuffle::make_concat(thirds);
  }

  // A shuffle that is stored stays whole, so that NEON's interleaving stores can be matched.
  Stmt visit(const Store* store) override {
    const Expr whole = mutate(store->value);
    const bool splits = has_thirds(whole.type()) && whole.as<Shuffle>() == nullptr;
    const Expr value =
        splits ? Shuffle::make_concat({third_of(whole, 0), third_of(whole, 1), third_of(whole, 2)})
               : whole;
    return Store::make(store->name, value, mutate(store->index), {}, mutate(store->predicate), {});
  }
};

}  // namespace

void split_in_thirds(const Lowering& lowering) {
  lowering.add<SplitInThirds>(__func__);
}

}  // namespace sylvite::gen
