#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// One of the elements that share each `word` of an unsigned vector, widened to it.
Expr field_of(Type word, const Expr& narrow, int index) {
  const int bits = narrow.type().bits();
  const Type words = UInt(word.bits(), narrow.type().lanes() * bits / word.bits());
  const Expr field = (Reinterpret::make(words, narrow) >> index * bits) &
                     make_const(words, (uint64_t{1} << bits) - 1);
  return cast(word.with_lanes(words.lanes()), field);
}

Expr sum_of_pairs(const Expr& terms) {
  return VectorReduce::make(VectorReduce::Add, terms, terms.type().lanes() / 2);
}

Expr widened_to(Type element, const Expr& vector) {
  return cast(element.with_lanes(vector.type().lanes()), vector);
}

bool is_square(const Expr& terms) {
  const Call* product = Call::as_intrinsic(terms, {Call::widening_mul});
  return product != nullptr && equal(product->args[0], product->args[1]);
}

// Of bytes, as i32 that each hold two: those of the even bytes, and those of the odd. Anything but
// squares of bytes gives none.
std::vector<Expr> paired_squares(const Expr& terms) {
  if (!is_square(terms) || terms.type().bits() != 16 || terms.type().lanes() % 4 != 0) return {};
  std::vector<Expr> sums;
  for (const int odd : {0, 1}) {
    const Expr field = field_of(Int(16), terms.as<Call>()->args[0], odd);
    sums.push_back(sum_of_pairs(widening_mul(field, field)));
  }
  return sums;
}

// Of the terms of a sum that widens them, or undefined where Halide's own way is as good.
Expr added_in_place(Type sum, Expr terms, bool adds_byte_pairs) {
  const int group = terms.type().lanes() / sum.lanes();
  const bool counts = terms.type().is_bool() && sum.bits() >= 8 * group;
  if (counts) {
    const Type whole = UInt(sum.bits() / group, terms.type().lanes());
    terms = Select::make(terms, make_one(whole), make_zero(whole));
  }
  if (!terms.type().is_uint() || terms.type().is_bool() || (group != 2 && group != 4)) return {};
  const int bits = terms.type().bits();
  if (const std::vector<Expr> squares = paired_squares(terms); !squares.empty() && sum.bits() == 32)
    return group == 4 ? squares[0] + squares[1] : Shuffle::make_concat(squares);
  if (sum.bits() != group * bits) return {};
  // One instruction adds two squares of i16, whose sum may pass an i32 but fits its bits.
  if (const Cast* square = terms.as<Cast>(); square != nullptr &&
                                             square->value.type().element_of() == Int(32) &&
                                             bits == 32 && is_square(square->value))
    return reinterpret(UInt(32, sum.lanes()), sum_of_pairs(square->value));
  if (group == 2 && (bits >= 16 || !adds_byte_pairs))
    return field_of(sum, terms, 0) + field_of(sum, terms, 1);
  if (bits != 8 || (group == 2 && !counts)) return {};
  const Expr pairs = sum_of_pairs(widened_to(Int(16), terms));
  return group == 2 ? pairs : sum_of_pairs(widened_to(Int(32), pairs));
}

class AddNeighboursInPlace : public Pass {
 public:
  explicit AddNeighboursInPlace(bool adds_byte_pairs) : adds_byte_pairs_(adds_byte_pairs) {}

 private:
  using IRMutator::visit;

  Expr visit(const VectorReduce* sum) override {
    const Cast* widened = sum->value.as<Cast>();
    if (sum->op != VectorReduce::Add || widened == nullptr) return IRMutator::visit(sum);
    const Expr added = added_in_place(sum->type, widened->value, adds_byte_pairs_);
    has_matched = has_matched || added.defined();
    return added.defined() ? common_subexpression_elimination(cast(sum->type, added)) : sum;
  }

  bool adds_byte_pairs_;  // In one instruction, which SSE2 lacks.
};

bool is_saturating_pack(const Call* call) {
  if (!call->is_intrinsic(Call::saturating_cast) || call->type.is_scalar()) return false;
  const Type from = call->args[0].type();
  return from.is_int() && !call->type.is_float() && from.bits() > call->type.bits();
}

class ClampBeforeNarrowing : public Pass {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    if (!is_saturating_pack(call)) return IRMutator::visit(call);
    has_matched = true;
    const Type to = call->type;
    const auto bound = [&](const Expr& end) {
      return make_const(call->args[0].type(), *as_const_int(simplify(cast(Int(64), end))));
    };
    const Expr raised = Max::make(mutate(call->args[0]), bound(to.element_of().min()));
    return Cast::make(to, Min::make(raised, bound(to.element_of().max())));
  }
};

// Whether a formula is plain 32-bit arithmetic on constants and on vectors of type `narrow`.
bool is_elementwise(const Expr& formula, Type narrow) {
  const auto holds = [&](const Expr& part) { return is_elementwise(part, narrow); };
  if (formula.type().bits() != 32) return false;
  if (const auto* op = formula.as<Cast>()) return op->value.type() == narrow || holds(op->value);
  if (const auto* op = formula.as<Reinterpret>()) return holds(op->value);
  if (const auto* op = formula.as<Add>()) return holds(op->a) && holds(op->b);
  if (const auto* op = formula.as<Sub>()) return holds(op->a) && holds(op->b);
  if (const auto* op = formula.as<Mul>()) return holds(op->a) && holds(op->b);
  const auto* same = formula.as<Broadcast>();
  return same != nullptr && same->value.type().is_scalar();
}

// Redoes an elementwise formula of narrow vectors for one of the elements in each 32-bit word.
class OfOneField : public IRMutator {
 public:
  OfOneField(int count, int index) : count_(count), index_(index) {}

 private:
  using IRMutator::visit;
  Type fewer(Type type) const { return type.with_lanes(type.lanes() / count_); }

  Expr visit(const Broadcast* same) override {
    return Broadcast::make(same->value, same->lanes / count_);
  }
  Expr visit(const Reinterpret* bits) override {
    return Reinterpret::make(fewer(bits->type), mutate(bits->value));
  }
  Expr visit(const Cast* cast) override {
    if (cast->value.type().bits() < 32) return field_of(cast->type, cast->value, index_);
    return Cast::make(fewer(cast->type), mutate(cast->value));
  }

  int count_, index_;
};

class MapWithinWords : public Pass {
  using IRMutator::visit;

  Expr visit(const Call* call) override {
    if (!is_saturating_pack(call) || !call->type.is_uint()) return IRMutator::visit(call);
    if (!is_elementwise(call->args[0], call->type)) return IRMutator::visit(call);
    has_matched = true;
    const int bits = call->type.bits();
    const int count = 32 / bits;
    Expr words = make_zero(Int(32, call->type.lanes() / count));
    for (int i = 0; i < count; ++i) {
      const Expr field = OfOneField(count, i).mutate(call->args[0]);
      words = words | max(min(field, (1 << bits) - 1), 0) << i * bits;
    }
    return Reinterpret::make(call->type, words);
  }
};

class WidenAlternateInPlace : public Pass {
  using IRMutator::visit;

  Expr visit(const Cast* cast) override {
    const Shuffle* slice = cast->value.as<Shuffle>();
    if (slice == nullptr || !slice->is_slice() || slice->slice_stride() != 2)
      return IRMutator::visit(cast);
    const Type pairs = UInt(cast->type.bits() / 2, 2 * cast->type.lanes());
    if (slice->vectors.size() != 1 || slice->vectors[0].type() != pairs)
      return IRMutator::visit(cast);
    has_matched = true;
    return field_of(cast->type, slice->vectors[0], slice->slice_begin());
  }
};

class MultiplyUnchecked : public Pass {
 public:
  explicit MultiplyUnchecked(std::string loop = "")
      : loop_(std::move(loop)), applies_(loop_.empty()) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    const ScopedValue<bool> scope(applies_, applies_ || ends_with(loop->name, "." + loop_));
    return IRMutator::visit(loop);
  }

  Expr visit(const Call* call) override {
    if (!applies_ || !call->is_intrinsic(Call::rounding_mul_shift_right))
      return IRMutator::visit(call);
    has_matched = true;
    const Expr product = widening_mul(mutate(call->args[0]), mutate(call->args[1]));
    return Cast::make(call->type, rounding_shift_right(product, call->args[2]));
  }

  std::string loop_;
  bool applies_;
};

}  // namespace

void add_neighbours_in_place(const Lowering& lowering) {
  if (lowering.target().arch == Target::X86)
    lowering.add<AddNeighboursInPlace>(__func__, lowering.target().has_feature(Target::SSE41));
}

void pack_whole_vectors(const Lowering& lowering) {
  if (lowering.target().has_feature(Target::AVX512_Skylake))
    lowering.add<ClampBeforeNarrowing>(__func__);
}

void map_within_words(const Lowering& lowering) {
  if (lowering.target().has_feature(Target::AVX2) &&
      !lowering.target().has_feature(Target::AVX512_Skylake))
    lowering.add<MapWithinWords>(__func__);
}

void multiply_fractions_unchecked(const Lowering& lowering) {
  if (lowering.target().has_feature(Target::AVX2)) lowering.add<MultiplyUnchecked>(__func__);
}

void multiply_fractions_unchecked_in(const Lowering& lowering, const std::string& loop) {
  if (lowering.target().has_feature(Target::AVX2)) lowering.add<MultiplyUnchecked>(__func__, loop);
}

void widen_alternate_elements_in_place(const Lowering& lowering) {
  if (lowering.target().arch == Target::X86) lowering.add<WidenAlternateInPlace>(__func__);
}

}  // namespace sylvite::gen
