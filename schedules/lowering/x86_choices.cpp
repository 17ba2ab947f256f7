#include "schedules/lowering/x86_choices.h"

#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Both instructions give their second operand unless the first wins, as a select by `<` does.
class ChooseFloats : public Pass {
 public:
  explicit ChooseFloats(int vector_bytes) : vector_bytes_(vector_bytes) {}

 private:
  using IRMutator::visit;

  Expr in_register(const std::string& choice, std::vector<Expr> operands) const {
    const Type type = operands[0].type();
    const std::string name = choice + (type.bits() == 32 ? ".ps" : ".pd");
    if (vector_bytes_ == 32) return instruction("x86.avx." + name + ".256", type, operands);
    constexpr int kCurrentRounding = 4;
    operands.emplace_back(kCurrentRounding);
    return instruction("x86.avx512." + name + ".512", type, operands);
  }

  Expr visit(const Select* choice) override {
    const Type type = choice->type;
    const Call* less = Call::as_intrinsic(choice->condition, {Call::strict_lt});
    if (less == nullptr || type.bits() < 32 || type.bytes() * type.lanes() % vector_bytes_ != 0)
      return IRMutator::visit(choice);
    const auto takes = [&](int winner) {
      return graph_equal(choice->true_value, less->args[winner]) &&
             graph_equal(choice->false_value, less->args[1 - winner]);
    };
    if (!takes(0) && !takes(1)) return IRMutator::visit(choice);
    has_matched = true;
    const std::string first = unique_name("first"), second = unique_name("second");
    const std::string name = takes(0) ? "min" : "max";
    const Expr chosen = by_pieces(
        {Variable::make(type, first), Variable::make(type, second)}, vector_bytes_ / type.bytes(),
        [&](const std::vector<Expr>& pair) { return in_register(name, pair); });
    return Let::make(first, mutate(choice->true_value),
                     Let::make(second, mutate(choice->false_value), chosen));
  }

  int vector_bytes_;
};

class CountByLeast : public Pass {
 public:
  explicit CountByLeast(Expr zero) : zero_(std::move(zero)) {}

 private:
  using IRMutator::visit;

  // Of a test's result as a number, if it is of integers in memory that are as wide as `type`.
  Expr as_least(Type type, const Cast* number) {
    const NE* differs = number != nullptr ? number->value.as<NE>() : nullptr;
    if (differs == nullptr || type.is_scalar() || !type.is_uint() || type.bits() > 32 ||
        differs->a.as<Load>() == nullptr || differs->a.type().is_float() ||
        differs->a.type().bits() != type.bits() || !is_const_zero(differs->b))
      return {};
    has_matched = true;
    return min(reinterpret(type, mutate(differs->a)), cast(type.element_of(), zero_ + 1));
  }

  Expr visit(const Cast* number) override {
    const Expr least = as_least(number->type, number);
    return least.defined() ? least : IRMutator::visit(number);
  }

  Expr visit(const Call* sum) override {
    if (!sum->is_intrinsic(Call::widen_right_add)) return IRMutator::visit(sum);
    const Expr least = as_least(sum->type, sum->args[1].as<Cast>());
    return least.defined() ? mutate(sum->args[0]) + least : IRMutator::visit(sum);
  }

  Expr zero_;
};

}  // namespace

void choose_floats_by_instruction(const Lowering& lowering) {
  const Target& target = lowering.target();
  if (target.has_feature(Target::AVX2))
    lowering.add<ChooseFloats>(__func__, target.natural_vector_size(UInt(8)));
}

void count_by_least(const Lowering& lowering, const Expr& zero) {
  const Target& target = lowering.target();
  if (target.has_feature(Target::AVX2) && !target.has_feature(Target::AVX512_Skylake))
    lowering.add<CountByLeast>(__func__, zero);
}

}  // namespace sylvite::gen
