// Weighted sums of images, plus an offset. They are formed in f64, or in f32 or i16 where that is
// as good.
#include "generators/ops/reals.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;

constexpr int kPartBits = 5, kParts = 1 << kPartBits;

struct Sum {
  std::vector<Image> terms;
  std::vector<Reals> numbers;  // Each term's weight, and then the offset.
  Type result;

  Type source() const { return terms.front().type(); }
  bool has_small_terms() const { return !source().is_float() && source().bits() <= 16; }
  // An f32 loses too much of large terms that may cancel, or that may fill an i32.
  bool may_use_f32() const {
    if (source() == Float(64) || result == Float(64)) return false;
    return has_small_terms() || (terms.size() == 1 && result != Int(32));
  }

  // Each of a few roundings errs by 2^-24 of the terms' magnitudes. For an integer result that must
  // be under a half in all. A lone term that is larger than the offset and the result's range
  // saturates. A weight that is rounded up could make an f32 overflow.
  Expr fits_f32(Operands n) const {
    Expr is_moderate = Internal::const_true(), reach = absolute(n.back());
    for (const Expr& number : n) {
      is_moderate = is_moderate && is_within(number, 0x1p60) &&
                    (is_within(number, 0) || !is_within(number, 0x1p-60));
    }
    for (size_t i = 0; i < terms.size() && has_small_terms(); ++i)
      reach = strict_float(reach + absolute(n[i]) * Expr(ValueRange::of(source()).magnitude()));
    if (!result.is_float()) return is_moderate && is_within(reach, 0x1p20);
    if (source() != Float(32)) return is_moderate;
    const Expr is_exact = magnitude_bits(n[0]) << 35 == 0;  // An f32 has 29 bits fewer.
    return is_moderate && (is_within(n[0], 1) || is_exact);
  }

  // Sums of u8 by numbers that are whole 32nds, such as 0.5 or -1.25, are exact in an i16.
  bool may_use_i16() const { return source() == UInt(8) && result == UInt(8) && terms.size() > 1; }

  Expr fits_i16(Operands n) const {
    Expr are_whole = Internal::const_true(), reach = absolute(n.back());
    for (const Expr& number : n) {
      const Expr parts = strict_float(number * kParts);
      are_whole = are_whole && is_within(strict_float(parts - rounded(parts)), 0);
    }
    for (size_t i = 0; i < terms.size(); ++i) reach = strict_float(reach + absolute(n[i]) * 255);
    return are_whole && is_within(reach, INT16_MAX / kParts - 1);
  }

  // The numbers are in 32nds, and the offset has a half added. A tie is then a whole number, and an
  // odd one steps down.
  Expr total_in_i16(Operands v, size_t first_number) const {
    Expr sum = v[first_number + terms.size()];
    for (size_t i = 0; i < terms.size(); ++i) sum += cast<int16_t>(v[i]) * v[first_number + i];
    return saturating_cast(result, (sum - (sum >> kPartBits & 1)) >> kPartBits);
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
  for (size_t i = 0; i < sum.numbers.size() && sum.may_use_i16(); ++i) {
    const int half = i == sum.terms.size() ? kParts / 2 : 0;
    const auto in_parts = [=](Operands n) {
      return stored(Int(16), strict_float(n[0] * kParts + half));
    };
    inputs.push_back(uniform(for_each_channel({sum.numbers[i]}, in_parts), first));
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
      const bool is_small = sum.has_small_terms() && !sum.result.is_float();
      value =
          branch(v.back() != 0, is_small ? stored_small(sum.result, quick) : store(quick), value);
    }
    if (sum.may_use_i16())
      value = branch(v[v.size() - 3] != 0, sum.total_in_i16(v, 3 * count + 2), value);
    return reinterpret(sum.result,
                       count > 1 ? value : branch(v[v.size() - 2] != 0, store(v[0]), value));
  };
  const auto fits_i16 = [&](Operands n) { return sum.fits_i16(n); };
  const Expr is_short = sum.may_use_i16() ? in_every_channel(sum.numbers, fits_i16) : 0;
  return pointwise(
      inputs,
      {formula, {is_short, is_plain, sum.may_use_f32() ? in_every_channel(sum.numbers, fits) : 0}});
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
