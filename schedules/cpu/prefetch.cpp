#include "schedules/cpu/prefetch.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

constexpr int kCacheLine = 64;

Expr prefetch_call(const Expr& address) {
  constexpr int kRead = 0, kEveryCacheLevel = 3, kData = 1;
  return Call::make(Int(32), "llvm.prefetch.p0",
                    {reinterpret(Handle(), address), kRead, kEveryCacheLevel, kData}, Call::Extern);
}

class PrefetchAhead : public IRMutator {
 public:
  PrefetchAhead(std::string step, std::set<std::string> inputs, PrefetchDistance distance)
      : step_(std::move(step)), inputs_(std::move(inputs)), distance_(distance) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    const ScopedValue<bool> scope(in_step_, in_step_ || ends_with(loop->name, "." + step_));
    covered_.clear();
    return IRMutator::visit(loop);
  }

  Stmt visit(const Store* store) override {
    mutate(store->value);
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
    const Ramp* ramp = load->index.as<Ramp>();
    if (!in_step_ || inputs_.count(load->name) == 0 || ramp == nullptr ||
        !is_const_one(ramp->stride)) {
      return load;
    }
    const int bytes = load->type.bytes();
    for (int lane = 0; lane < ramp->lanes; lane += kCacheLine / bytes) {
      const Expr index = ramp->base + lane;
      if (is_covered(load->name, index, kCacheLine / bytes)) continue;
      covered_.emplace_back(load->name, index);
      const Expr base = reinterpret(UInt(64), Variable::make(Handle(), load->name));
      Expr ahead = cast(UInt(64), index);
      if (distance_.rows > 0) {
        ahead += cast(UInt(64), Variable::make(Int(32), load->name + ".stride.1")) * distance_.rows;
      }
      prefetches_.push_back(Evaluate::make(prefetch_call(base + ahead * bytes + distance_.bytes)));
    }
    return load;
  }

  bool is_covered(const std::string& input, const Expr& index, int line_elements) const {
    return std::any_of(covered_.begin(), covered_.end(), [&](const auto& earlier) {
      const auto gap = as_const_int(simplify(index - earlier.second));
      return earlier.first == input && gap && *gap >= 0 && *gap < line_elements;
    });
  }

  std::string step_;
  std::set<std::string> inputs_;
  PrefetchDistance distance_;
  bool in_step_ = false;
  std::vector<std::pair<std::string, Expr>> covered_;
  std::vector<Stmt> prefetches_;
};

}  // namespace

void prefetch_ahead(Pipeline pipeline, const VarOrRVar& step, const std::vector<ImageParam>& inputs,
                    PrefetchDistance distance) {
  if (distance.bytes == 0 && distance.rows == 0) return;
  std::set<std::string> names;
  for (const ImageParam& input : inputs) names.insert(input.name());
  pipeline.add_custom_lowering_pass(new PrefetchAhead(step.name(), names, distance));
}

}  // namespace sylvite::gen
