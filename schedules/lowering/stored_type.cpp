#include "schedules/lowering/stored_type.h"

#include "generators/pipeline/stored_as.h"
#include "sylvite/view.h"

namespace sylvite::gen {

using Halide::Type;

namespace {

using namespace Halide;
using namespace Halide::Internal;

class ChooseType : public Pass {
 public:
  ChooseType(std::string output, Type source, Expr choice)
      : output_(std::move(output)), source_(source), choice_(std::move(choice)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Store* store) override {
    if (store->name != output_) return store;
    has_matched = true;
    const std::string name = unique_name("real");
    const auto as = [&](Type type) {
      const Expr value = stored_as(type, Variable::make(store->value.type(), name));
      return Store::make(output_, value, store->index, {}, store->predicate, {});
    };
    Stmt chosen = as(Float(64));
    for (const auto& [code, type] : {std::pair{sylvite::Type::u8, UInt(8)},
                                     {sylvite::Type::s8, Int(8)},
                                     {sylvite::Type::u16, UInt(16)},
                                     {sylvite::Type::s16, Int(16)},
                                     {sylvite::Type::s32, Int(32)},
                                     {sylvite::Type::f32, Float(32)}}) {
      if (type.bits() < 32 && type != source_ && source_ != Float(64)) continue;
      chosen = IfThenElse::make(choice_ == static_cast<int>(code), as(type), chosen);
    }
    return LetStmt::make(name, store->value, chosen);
  }

  std::string output_;
  Type source_;
  Expr choice_;
};

}  // namespace

void choose_stored_type(const Lowering& lowering, const std::string& output, Type source,
                        const Expr& choice) {
  lowering.add<ChooseType>(__func__, output, source, choice);
}

}  // namespace sylvite::gen
