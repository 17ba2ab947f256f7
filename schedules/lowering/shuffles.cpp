#include "schedules/lowering/shuffles.h"

#include <algorithm>
#include <set>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class ShuffleInRegisters : public Pass {
 public:
  ShuffleInRegisters(std::set<std::string> stages, int lanes)
      : stages_(std::move(stages)), lanes_(lanes) {}

 private:
  using IRMutator::visit;

  Expr visit(const Let* let) override { return with_constant(let); }
  Stmt visit(const LetStmt* let) override { return with_constant(let); }

  template <class Binding>
  decltype(Binding::body) with_constant(const Binding* let) {
    if (let->value.type().is_vector()) values_[let->name] = substitute(values_, let->value);
    return IRMutator::visit(let);
  }

  Expr visit(const Load* load) override {
    if (stages_.count(load->name) == 0) return IRMutator::visit(load);
    const Expr index = lower_intrinsics(substitute(values_, load->index));
    std::vector<int> starts, picks;
    for (int lane = 0; lane < load->type.lanes(); ++lane) {
      const auto place =
          as_const_int(simplify(load->type.is_scalar() ? index : extract_lane(index, lane)));
      if (!place) return IRMutator::visit(load);
      const int within = static_cast<int>(*place) % lanes_;
      const int start = static_cast<int>(*place) - within;
      const auto vector = std::find(starts.begin(), starts.end(), start) - starts.begin();
      if (vector == static_cast<int>(starts.size())) starts.push_back(start);
      picks.push_back(static_cast<int>(vector) * lanes_ + within);
    }
    has_matched = true;
    std::vector<Expr> vectors;
    vectors.reserve(starts.size());
    for (const int start : starts) {
      vectors.push_back(Load::make(load->type.with_lanes(lanes_), load->name,
                                   Ramp::make(start, 1, lanes_), {}, {}, const_true(lanes_),
                                   {0, start}));
    }
    return Shuffle::make(vectors, picks);
  }

  std::set<std::string> stages_;
  int lanes_;
  std::map<std::string, Expr> values_;
};

class LoadAlternateDensely : public Pass {
 public:
  explicit LoadAlternateDensely(std::string stage) : stage_(std::move(stage)) {}

 private:
  using IRMutator::visit;

  Expr visit(const Load* load) override {
    const Ramp* ramp = load->index.as<Ramp>();
    if (load->name != stage_ || ramp == nullptr || !is_const(ramp->stride, 2))
      return IRMutator::visit(load);
    has_matched = true;
    const int both = 2 * ramp->lanes;
    const Expr dense =
        Load::make(load->type.with_lanes(both), stage_, Ramp::make(ramp->base, 1, both), {}, {},
                   const_true(both), load->alignment);
    return Shuffle::make_slice(dense, 0, 2, ramp->lanes);
  }

  std::string stage_;
};

}  // namespace

void shuffle_in_registers(const Lowering& lowering, const std::vector<Func>& stages, int lanes) {
  std::set<std::string> names;
  for (const Func& stage : stages) names.insert(stage.name());
  if (lanes > 1) lowering.add<ShuffleInRegisters>(__func__, names, lanes);
}

void load_alternate_elements_densely(const Lowering& lowering, const Func& stage) {
  lowering.add<LoadAlternateDensely>(__func__, stage.name());
}

}  // namespace sylvite::gen
