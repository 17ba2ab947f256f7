#include "generators/stored_as.h"

#include "generators/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class ChooseType : public IRMutator {
 public:
  ChooseType(std::string output, Type source, Expr choice)
      : output_(std::move(output)), source_(source), choice_(std::move(choice)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Store* store) override {
    if (store->name != output_) return store;
    const std::string name = unique_name("real");
    const auto as = [&](Type type) {
      const Expr value = stored_as(type, Variable::make(store->value.type(), name));
      return Store::make(output_, value, store->index, {}, store->predicate, {});
    };
    const auto is = [&](Stored stored) { return choice_ == static_cast<int>(stored); };
    Stmt chosen = IfThenElse::make(is(Stored::f32), as(Float(32)), as(Float(64)));
    chosen = IfThenElse::make(is(Stored::s32), as(Int(32)), chosen);
    if (source_.bits() < 32) chosen = IfThenElse::make(is(Stored::as_source), as(source_), chosen);
    return LetStmt::make(name, store->value, chosen);
  }

  std::string output_;
  Type source_;
  Expr choice_;
};

}  // namespace

Expr stored_as(Type type, const Expr& value) {
  const int lanes = value.type().lanes();
  if (type.is_float()) return cast(type.with_lanes(lanes), value);
  const Expr number = select(is_nan_bits(value), make_zero(value.type()), value);
  const Expr kept = clamp(number, cast(value.type(), type.min()), cast(value.type(), type.max()));
  return cast(type.with_lanes(lanes), nearest_integer(kept));
}

void choose_stored_type(Pipeline pipeline, const Func& output, Type source, const Expr& choice) {
  pipeline.add_custom_lowering_pass(new ChooseType(output.name(), source, choice));
}

}  // namespace sylvite::gen
