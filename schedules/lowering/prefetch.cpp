#include "schedules/lowering/prefetch.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

constexpr const char* kPrefetch = "llvm.prefetch.p0";

class PrefetchAhead : public Pass {
 public:
  PrefetchAhead(std::string step, std::set<std::string> inputs, Expr bytes, int span = 0)
      : step_(std::move(step)), inputs_(std::move(inputs)), bytes_(std::move(bytes)), span_(span) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    const ScopedValue<bool> scope(in_step_, in_step_ || ends_with(loop->name, "." + step_));
    covered_.clear();
    return IRMutator::visit(loop);
  }

  Stmt visit(const Store* store) override {
    mutate(store->value);
    cover(store->name, store->value.type(), store->index);
    return after_prefetches(store);
  }

  Stmt visit(const LetStmt* let) override {
    mutate(let->value);
    std::vector<Stmt> own = std::exchange(prefetches_, {});
    const Stmt body = mutate(let->body);
    prefetches_ = std::move(own);
    return after_prefetches(LetStmt::make(let->name, let->value, body));
  }

  // An address may use the value, and the prefetch is placed outside the expression.
  Expr visit(const Let* let) override {
    mutate(let->value);
    const size_t first = prefetches_.size();
    mutate(let->body);
    for (size_t i = first; i < prefetches_.size(); ++i) {
      prefetches_[i] = substitute(let->name, let->value, prefetches_[i]);
    }
    return let;
  }

  Stmt after_prefetches(const Stmt& statement) {
    prefetches_.push_back(statement);
    return Block::make(std::exchange(prefetches_, {}));
  }

  Expr visit(const Load* load) override {
    cover(load->name, load->type, load->index);
    return load;
  }

  void cover(const std::string& buffer, Type type, const Expr& indices) {
    const Ramp* ramp = indices.as<Ramp>();
    if (!in_step_ || inputs_.count(buffer) == 0 || ramp == nullptr || !is_const_one(ramp->stride)) {
      return;
    }
    has_matched = true;
    const int line_elements = kCacheLine / type.bytes();
    const auto is_its = [&](const auto& earlier) { return earlier.first == buffer; };
    if (span_ > 0 && std::any_of(covered_.begin(), covered_.end(), is_its)) return;
    for (int lane = 0; lane < std::max(ramp->lanes, span_); lane += line_elements) {
      const Expr index = ramp->base + lane;
      if (is_covered(buffer, index, line_elements)) continue;
      covered_.emplace_back(buffer, index);
      prefetches_.push_back(prefetch_of(buffer, type, index, bytes_));
    }
  }

  bool is_covered(const std::string& input, const Expr& index, int line_elements) const {
    return std::any_of(covered_.begin(), covered_.end(), [&](const auto& earlier) {
      const auto gap = as_const_int(simplify(index - earlier.second));
      return earlier.first == input && gap && *gap >= 0 && *gap < line_elements;
    });
  }

  std::string step_;
  std::set<std::string> inputs_;
  Expr bytes_;
  int span_;  // Unless 0, each input's first load stands for so many elements, and the rest for
              // none.
  bool in_step_ = false;
  std::vector<std::pair<std::string, Expr>> covered_;
  std::vector<Stmt> prefetches_;
};

class PrefetchIndirect : public Pass {
 public:
  explicit PrefetchIndirect(IndirectPrefetch wanted) : wanted_(std::move(wanted)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const ProducerConsumer* node) override {
    const std::string stage = wanted_.offsets.name();
    if (node->name != stage || !node->is_producer) return IRMutator::visit(node);
    has_matched = true;
    std::vector<Stmt> statements = {node};
    for (int i = 0; i < wanted_.count; i += wanted_.interval) {
      const Expr offset = Load::make(Int(32), stage + ".0", i, {}, {}, const_true(), {});
      statements.push_back(prefetch_of(wanted_.source.name(), wanted_.source.type(),
                                       cast(Int(64), offset) + wanted_.distance, 0));
    }
    return Block::make(statements);
  }

  IndirectPrefetch wanted_;
};

class DropPrefetches : public IRMutator {
  using IRMutator::visit;
  Expr visit(const Call* call) override { return call->name == kPrefetch ? Expr(0) : Expr(call); }
};

class OmitPrefetches : public Pass {
 public:
  OmitPrefetches(std::string step, Expr condition)
      : step_(std::move(step)), condition_(std::move(condition)) {}

 private:
  using IRMutator::mutate;
  using IRMutator::visit;

  // Asks once, outside every loop.
  Stmt mutate(const Stmt& statement) override {
    if (std::exchange(has_asked_, true)) return IRMutator::mutate(statement);
    return LetStmt::make(answer_, condition_, IRMutator::mutate(statement));
  }

  Stmt visit(const For* loop) override {
    if (!ends_with(loop->name, "." + step_)) return IRMutator::visit(loop);
    const Stmt plain = DropPrefetches().mutate(Stmt(loop));
    if (plain.same_as(loop)) return plain;
    has_matched = true;
    return IfThenElse::make(Variable::make(Int(32), answer_) != 0, plain, loop);
  }

  std::string step_, answer_ = "omits_prefetches_in_" + step_;
  Expr condition_;  // An i32.
  bool has_asked_ = false;
};

std::set<std::string> names_of(const std::vector<ImageParam>& inputs) {
  std::set<std::string> names;
  for (const ImageParam& input : inputs) names.insert(input.name());
  return names;
}

}  // namespace

Stmt prefetch_of(const std::string& buffer, Type element, const Expr& index,
                 const Expr& bytes_ahead) {
  constexpr int kRead = 0, kEveryCacheLevel = 3, kData = 1;
  const Expr address = reinterpret(UInt(64), Variable::make(Handle(), buffer)) +
                       cast(UInt(64), index) * element.bytes() + cast(UInt(64), bytes_ahead);
  return Evaluate::make(Call::make(Int(32), kPrefetch,
                                   {reinterpret(Handle(), address), kRead, kEveryCacheLevel, kData},
                                   Call::Extern));
}

void omit_prefetches_on_amd(const Lowering& lowering, const VarOrRVar& step) {
  const Expr is_amd = Call::make(Int(32), "sylvite_halide_is_amd", {}, Call::Extern);
  if (lowering.target().has_feature(Target::AVX2))
    lowering.add<OmitPrefetches>(__func__, step.name(), is_amd);
}

void omit_prefetches_if(const Lowering& lowering, const VarOrRVar& step, const Expr& condition) {
  lowering.add<OmitPrefetches>(__func__, step.name(), cast<int>(condition));
}

void prefetch_stores(const Lowering& lowering, const VarOrRVar& step, const Func& output,
                     const Expr& bytes) {
  if (is_const_zero(simplify(bytes))) return;
  lowering.add<PrefetchAhead>(__func__, step.name(), std::set{output.name()}, bytes);
}

void prefetch_indirect(const Lowering& lowering, const IndirectPrefetch& wanted) {
  lowering.add<PrefetchIndirect>(__func__, wanted);
}

void prefetch_ahead(const Lowering& lowering, const VarOrRVar& step,
                    const std::vector<ImageParam>& inputs, const Expr& bytes) {
  if (is_const_zero(simplify(bytes))) return;
  lowering.add<PrefetchAhead>(__func__, step.name(), names_of(inputs), bytes);
}

void prefetch_spans(const Lowering& lowering, const VarOrRVar& step,
                    const std::vector<ImageParam>& inputs, const Expr& bytes, int elements) {
  lowering.add<PrefetchAhead>(__func__, step.name(), names_of(inputs), bytes, elements);
}

}  // namespace sylvite::gen
