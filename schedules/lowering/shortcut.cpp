#include "schedules/lowering/shortcut.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// LLVM removes the loops that this leaves empty.
class StoreOnly : public IRMutator {
 public:
  StoreOnly(std::string output, std::vector<Expr> pixel)
      : output_(std::move(output)), pixel_(std::move(pixel)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Store* store) override {
    if (store->name != output_) return Evaluate::make(0);
    std::vector<int> channels(store->value.type().lanes());
    for (size_t i = 0; i < channels.size(); ++i) channels[i] = static_cast<int>(i % pixel_.size());
    return Store::make(store->name, Shuffle::make(pixel_, channels), store->index, store->param,
                       store->predicate, store->alignment);
  }

  // The other arm still needs the stage's name.
  Stmt visit(const Free*) override { return Evaluate::make(0); }

  std::string output_;
  std::vector<Expr> pixel_;
};

class StoreOnlyIf : public Pass {
 public:
  StoreOnlyIf(std::string stage, Expr condition, StoreOnly shortcut)
      : stage_(std::move(stage)),
        condition_(std::move(condition)),
        shortcut_(std::move(shortcut)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Block* block) override {
    const auto* first = block->first.as<ProducerConsumer>();
    if (first == nullptr || first->name != stage_ || !first->is_producer)
      return IRMutator::visit(block);
    has_matched = true;
    return Block::make(block->first,
                       IfThenElse::make(condition_, shortcut_.mutate(block->rest), block->rest));
  }

  std::string stage_;
  Expr condition_;
  StoreOnly shortcut_;
};

}  // namespace

void store_only_if(const Lowering& lowering, const Func& stage, const Expr& condition,
                   const Func& output, const std::vector<Expr>& pixel) {
  lowering.add<StoreOnlyIf>(__func__, stage.name(), condition, StoreOnly(output.name(), pixel));
}

}  // namespace sylvite::gen
