#include "schedules/fused/scalars.h"

namespace sylvite::gen {

using namespace Halide;
using namespace Halide::Internal;

class Scalars::Extractor : public IRMutator {
 public:
  Extractor(Scalars& scalars, int lane) : scalars_(scalars), lane_(lane) {}

 private:
  using IRMutator::visit;

  Expr visit(const Broadcast* same) override {
    return scalars_.lane_of(same->value, lane_ % same->value.type().lanes());
  }
  Expr visit(const Ramp* ramp) override {
    return mutate(ramp->base) + mutate(ramp->stride) * lane_;
  }
  Expr visit(const Cast* op) override {
    return Cast::make(op->type.element_of(), mutate(op->value));
  }
  Expr visit(const Reinterpret* op) override {
    return Reinterpret::make(op->type.element_of(), mutate(op->value));
  }
  Expr visit(const Let* let) override { return mutate(scalars_.unwrapped(let)); }
  Expr visit(const Load* load) override {
    return Load::make(load->type.element_of(), load->name, mutate(load->index), {}, {},
                      const_true(), {});
  }
  Expr visit(const Call* call) override {
    return Call::make(call->type.element_of(), call->name, mutate(call->args), call->call_type);
  }

  Expr visit(const Shuffle* shuffle) override {
    int lane = shuffle->indices[shuffle->type.is_scalar() ? 0 : lane_];
    auto vector = shuffle->vectors.begin();
    for (; lane >= vector->type().lanes(); ++vector) lane -= vector->type().lanes();
    return scalars_.lane_of(*vector, lane);
  }

  Expr visit(const Variable* variable) override {
    const int lane = variable->type.is_scalar() ? 0 : lane_;
    const auto bound = scalars_.bound_.find(variable->name);
    if (bound == scalars_.bound_.end())
      return variable->type.is_scalar() ? Expr(variable)
                                        : Shuffle::make_extract_element(variable, lane);
    Expr& known = scalars_.known_[{variable->name, lane}];
    if (!known.defined()) known = scalars_.lane_of(bound->second, lane);
    return known;
  }

  Scalars& scalars_;
  int lane_;
};

Expr Scalars::unwrapped(Expr value) {
  while (const Let* let = value.as<Let>()) {
    bound_[let->name] = let->value;
    value = Expr(let->body);
  }
  return value;
}

Expr Scalars::lane_of(const Expr& value, int lane) {
  return Extractor(*this, lane).mutate(value);
}

}  // namespace sylvite::gen
