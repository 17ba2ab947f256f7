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
    Stmt chosen = as(Float(64));
    for (const auto& [code, type] : {std::pair{0, UInt(8)},
                                     {1, Int(8)},
                                     {2, UInt(16)},
                                     {3, Int(16)},
                                     {5, Int(32)},
                                     {7, Float(32)}}) {
      if (type.bits() < 32 && type != source_ && source_ != Float(64)) continue;
      chosen = IfThenElse::make(choice_ == code, as(type), chosen);
    }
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
