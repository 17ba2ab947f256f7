#include "schedules/cpu/shuffles.h"

#include <algorithm>
#include <set>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class ShuffleInRegisters : public IRMutator {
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
    const Expr index = substitute(values_, load->index);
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

class LoadAlternateDensely : public IRMutator {
 public:
  explicit LoadAlternateDensely(std::string stage) : stage_(std::move(stage)) {}

 private:
  using IRMutator::visit;

  Expr visit(const Load* load) override {
    const Ramp* ramp = load->index.as<Ramp>();
    if (load->name != stage_ || ramp == nullptr || !is_const(ramp->stride, 2))
      return IRMutator::visit(load);
    const int both = 2 * ramp->lanes;
    const Expr dense =
        Load::make(load->type.with_lanes(both), stage_, Ramp::make(ramp->base, 1, both), {}, {},
                   const_true(both), load->alignment);
    return Shuffle::make_slice(dense, 0, 2, ramp->lanes);
  }

  std::string stage_;
};

class AddPairsInPlace : public IRMutator {
  using IRMutator::visit;

  Expr visit(const VectorReduce* sum) override {
    const Cast* widened = sum->value.as<Cast>();
    const int half = sum->type.bits() / 2;
    if (sum->op != VectorReduce::Add || widened == nullptr || half < 16 ||
        widened->value.type() != UInt(half, 2 * sum->type.lanes())) {
      return IRMutator::visit(sum);
    }
    const Type wide = UInt(2 * half, sum->type.lanes());
    const Expr pairs = Reinterpret::make(wide, mutate(widened->value));
    const Expr low = pairs & make_const(wide, (uint64_t{1} << half) - 1);
    return common_subexpression_elimination(
        cast(sum->type, low + (pairs >> make_const(wide, half))));
  }
};

class PackWholeVectors : public IRMutator {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    const Type to = call->type;
    if (!call->is_intrinsic(Call::saturating_cast) || to.is_scalar()) return IRMutator::visit(call);
    const Type from = call->args[0].type();
    if (!from.is_int() || to.is_float() || from.bits() <= to.bits()) return IRMutator::visit(call);
    const auto bound = [&](const Expr& end) {
      return make_const(from, *as_const_int(simplify(cast(Int(64), end))));
    };
    const Expr raised = Max::make(mutate(call->args[0]), bound(to.element_of().min()));
    return Cast::make(to, Min::make(raised, bound(to.element_of().max())));
  }
};

}  // namespace

void shuffle_in_registers(Pipeline pipeline, const std::vector<Func>& stages, int lanes) {
  std::set<std::string> names;
  for (const Func& stage : stages) names.insert(stage.name());
  if (lanes > 1) pipeline.add_custom_lowering_pass(new ShuffleInRegisters(names, lanes));
}

void load_alternate_elements_densely(Pipeline pipeline, const Func& stage) {
  pipeline.add_custom_lowering_pass(new LoadAlternateDensely(stage.name()));
}

void add_pairs_in_place(Pipeline pipeline, const Target& target) {
  if (target.arch == Target::X86) pipeline.add_custom_lowering_pass(new AddPairsInPlace);
}

void pack_whole_vectors(Pipeline pipeline, const Target& target) {
  if (target.has_feature(Target::AVX512_Skylake))
    pipeline.add_custom_lowering_pass(new PackWholeVectors);
}

}  // namespace sylvite::gen
