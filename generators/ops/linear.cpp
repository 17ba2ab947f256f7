// Weighted sums of images, plus an offset. They are formed in f64, or in f32 where that is as good.
#include "generators/ops/reals.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;

struct Sum {
  std::vector<Image> terms;
  std::vector<Reals> numbers;  // Each term's weight, and then the offset.
  Type result;

  Type source() const { return terms.front().type(); }
  bool is_small_integer(Type type) const { return !type.is_float() && type.bits() <= 16; }
  // An f32 sum of f32 values could overflow on the way to a result that does not.
  bool may_use_f32() const {
    if (source() == Float(32)) return is_small_integer(result);
    return source().bits() <= 16 &&
           (is_small_integer(result) || (result.is_float() && result.bits() < 64));
  }

  // Each of a few roundings errs by 2^-24 of the terms' magnitudes. For an integer result that must
  // be under a half in all. A float term that is larger than the offset and the result's range
  // saturates.
  Expr fits_f32(Operands n) const {
    Expr is_moderate = Internal::const_true(), reach = absolute(n.back());
    for (const Expr& number : n) {
      is_moderate = is_moderate && is_within(number, 0x1p60) &&
                    (is_within(number, 0) || !is_within(number, 0x1p-60));
    }
    for (size_t i = 0; i < terms.size() && !source().is_float(); ++i)
      reach = strict_float(reach + absolute(n[i]) * Expr(ValueRange::of(source()).magnitude()));
    return is_moderate && (result.is_float() ? Internal::const_true() : is_within(reach, 0x1p20));
  }

  // The terms' elements, and then the numbers in the type that the sum is formed in.
  Expr total(Operands v, size_t first_number) const {
    const Type real = v[first_number].type();
    Expr sum = v[first_number + terms.size()];
    for (size_t i = 0; i < terms.size(); ++i)
      sum = cast(real, without_half(v[i], terms[i].arithmetic())) * v[first_number + i] + sum;
    return strict_float(sum);
  }
};

// With `is_plain`, the sum is just its one term.
Image weighted(const Sum& sum, const Expr& is_plain) {
  const Image& first = sum.terms.front();
  const auto fits = [&](Operands n) { return sum.fits_f32(n); };
  std::vector<Image> inputs = sum.terms;
  for (const Type real : {Float(64), Float(32)}) {
    const auto convert = [&](Operands n) { return cast(real, n[0]); };
    for (const Reals& numbers : sum.numbers)
      inputs.push_back(uniform(for_each_channel({numbers}, convert), first));
  }
  const auto formula = [sum, machine = first.arithmetic()](Operands v) {
    const size_t count = sum.terms.size();
    // A branch would convert an f16 there and back, so each arm gives its bits.
    const Type chosen = sum.result == Float(16) ? UInt(16) : sum.result;
    const auto store = [&](const Expr& real) {
      return reinterpret(chosen, stored(sum.result, real, machine));
    };
    Expr value = store(sum.total(v, count));
    if (sum.may_use_f32()) {
      const Expr quick = sum.total(v, 2 * count + 1);
      const bool is_small = !sum.source().is_float() && !sum.result.is_float();
      value =
          branch(v.back() != 0, is_small ? stored_small(sum.result, quick) : store(quick), value);
    }
    return reinterpret(sum.result,
                       count > 1 ? value : branch(v[v.size() - 2] != 0, store(v[0]), value));
  };
  const bool may_cancel = sum.source().is_float() && sum.terms.size() > 1;
  return pointwise(inputs,
                   {formula, {is_plain, may_cancel ? 0 : in_every_channel(sum.numbers, fits)}});
}

}  // namespace

Image convert(const Image& src, Type result, const Reals& scale, const Reals& offset) {
  const auto changes_nothing = [](Operands n) {
    return bits_of(n[0]) == bits_of(f64(1)) && is_within(n[1], 0);
  };
  return weighted({{src}, {scale, offset}, result},
                  in_every_channel({scale, offset}, changes_nothing));
}

Image add_weighted(const Image& a, const Reals& alpha, const Second& b, const Reals& beta,
                   const Reals& gamma) {
  if (b.image.defined()) return weighted({{a, b.image}, {alpha, beta, gamma}, a.type()}, 0);
  const auto offset = [](Operands n) { return strict_float(n[0] * n[1] + n[2]); };
  return convert(a, a.type(), alpha, for_each_channel({b.numbers, beta, gamma}, offset));
}

}  // namespace sylvite::gen
