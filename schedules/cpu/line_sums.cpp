#include "schedules/cpu/line_sums.h"

#include "ops/resize_axis.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/x86_packs.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Internal::make_zero;
using Internal::Shuffle;

constexpr int kGroup = detail::kOutputsInGroup;

Expr as_signed(int bits, const Expr& vector) {
  return bits_of(as_elements(bits, vector));
}

// Four vectors of sums of two products, whose lanes packed_in_lanes() puts back in order.
Exprs products_on_x86(Code& code, const Expr& a, const Expr& b, const Expr& weights, int bytes) {
  const char* name = bytes == 64   ? "x86.avx512.pmaddw.d.512"
                     : bytes == 32 ? "x86.avx2.pmadd.wd"
                                   : "x86.sse2.pmadd.wd";
  const Expr both = code.let(as_signed(16, each_repeated(weights, bytes / 4)));
  Exprs products;
  for (const bool high : {false, true}) {
    const Expr pairs = code.let(zipped_in_lanes(a, b, high));
    for (const bool upper : {false, true}) {
      const Expr wide = code.let(as_signed(16, zipped_in_lanes(pairs, make_zero(a.type()), upper)));
      products.push_back(by_pieces({wide}, bytes / 2, [&](const Exprs& piece) {
        return instruction(name, Int(32, bytes / 4), {piece[0], both});
      }));
    }
  }
  return products;
}

Exprs products_on_arm(const Expr& a, const Expr& b, const Expr& weights) {
  const int lanes = a.type().lanes();
  const auto weighed = [&](const Expr& bytes, const Expr& weight) {
    return widening_mul(cast(Int(16, lanes), bytes), each_repeated(i16(weight), lanes));
  };
  return {weighed(a, weights) + weighed(b, weights >> 16)};
}

}  // namespace

Expr WeightTable::Taps::word(const Expr& index) const {
  if (loaded.empty()) return words.load(index * kGroup);
  return loaded.at(*Internal::as_const_int(Internal::simplify(index)));
}

Expr WeightTable::words_for_output(const Resample::Axis& axis, Type type) {
  return 2 + (type == UInt(8) ? (axis.taps + 1) / 2 : axis.taps);
}

void WeightTable::fill(const Resample& how, const Expr& outputs, const Expr& offset) const {
  const Expr words = code_.let(words_for_output(axis_, type_));
  code_.loop("group", divided_up(outputs, kGroup), [&](const Expr& index) {
    const Array group = memory_.from(code_.let(i64(index) * (words * kGroup)));
    const Expr first = code_.let(offset + start_ + index * kGroup);
    const Weighing weighing = weigh(
        code_, how, axis_, code_.let(first + min(counting_from(0, kGroup), axis_.to - 1 - first)));
    code_.add(group.store(0, weighing.at.first));
    code_.add(group.store(kGroup, weighing.at.count));
    const int taps_in_word = type_ == UInt(8) ? 2 : 1;
    code_.loop("tap", (words - 2) * taps_in_word, [&](const Expr& tap) {
      const Array word = group.from((2 + tap / taps_in_word) * kGroup);
      Expr bits = code_.let(weight_bits(how, axis_, type_, weighing, tap));
      // The second of a pair moves the first down.
      if (taps_in_word == 2)
        bits = as_signed(32, as_elements(32, word.load(0, kGroup)) >> 16 | as_elements(32, bits)
                                                                               << 16);
      code_.add(word.store(0, bits));
    });
  });
}

WeightTable::Taps WeightTable::at(const Expr& output) const {
  const Expr index = output - start_;
  const Array own = memory_.from(
      code_.let(index / kGroup * (kGroup * words_for_output(axis_, type_)) + index % kGroup));
  return {code_.let(own.load(0)), code_.let(own.load(kGroup)), own.from(2 * kGroup)};
}

Array WeightTable::firsts_from(const Expr& output) const {
  return memory_.from(code_.let((output - start_) * words_for_output(axis_, type_)));
}

void LineSums::in_form_for(const Expr& taps, const std::function<void(Form)>& body) const {
  const std::vector<Form> forms =
      type_ == UInt(8) ? std::vector{1, 2, 4, 6} : std::vector{1, 2, 3, 4, 6};
  const std::function<void(size_t)> from = [&](size_t i) {
    if (i == forms.size()) return body(kAnyTaps);
    code_.when(taps <= forms[i], [&] { body(forms[i]); }, [&] { from(i + 1); });
  };
  from(0);
}

// Of five real taps, the sixth is not in the table.
WeightTable::Taps LineSums::ready(Form form, WeightTable::Taps taps, const Expr& axis_taps) const {
  const bool has_pairs = type_ == UInt(8);
  Exprs words;
  for (int i = 0; i < (has_pairs ? (form + 1) / 2 : form); ++i)
    words.push_back(
        code_.let(i < 5 ? taps.word(i) : select(i < axis_taps, taps.word(axis_taps - 1), 0)));
  taps.loaded = words;
  return taps;
}

// a + (b - a) w, for the even bytes and the odd. The weight is negated, since an i16 holds -1 but
// not 1.
Expr LineSums::between(const WeightTable::Taps& taps, const Loader& load) const {
  const Expr a = code_.let(as_elements(16, load(taps.first)));
  const Expr b = code_.let(as_elements(16, load(taps.first + taps.count - 1)));
  const Expr weight = each_repeated(i16((taps.word(0) >> 16) * -2), lanes() / 2);
  const auto change = [&](const Expr& from, const Expr& to) {
    return as_elements(16, rounding_mul_shift_right(bits_of(from - to), weight, 15));
  };
  // Each byte ends within 0 to 255, so a borrow from the odd one is paid back.
  return as_elements(8, a + change(a & 255, b & 255) + (change(a >> 8, b >> 8) << 8));
}

Expr LineSums::packed(Type element, const Expr& a, const Expr& b) const {
  return by_pieces({code_.let(a), code_.let(b)}, vector_bytes() / a.type().bytes(),
                   [&](const Exprs& two) { return packed_in_lanes(element, two[0], two[1]); });
}

// As i16; on x86, in the two vectors that one more pack puts in order.
Exprs LineSums::fixed_sums(Form form, const WeightTable::Taps& taps, const Expr& shift,
                           const Loader& load) const {
  const int parts = is_x86() ? 4 : 1, count = lanes() / parts;
  const Array sums = code_.allocate(Int(32), lanes());
  for (int i = 0; i < parts; ++i)
    code_.add(sums.store(i * count, each_repeated(1 << u32(shift - 1), count)));
  const Expr last = code_.let(taps.first + taps.count - 1);
  const auto add = [&](const Expr& pair) {
    const Expr a = code_.let(
        load(form == kAnyTaps ? taps.first + 2 * pair : min(taps.first + 2 * pair, last)));
    const Expr b = code_.let(load(min(taps.first + 2 * pair + 1, last)));
    const Expr weights = code_.let(taps.word(pair));
    const Exprs products = is_x86() ? products_on_x86(code_, a, b, weights, vector_bytes())
                                    : products_on_arm(a, b, weights);
    for (int i = 0; i < parts; ++i)
      code_.add(sums.store(i * count, sums.load(i * count, count) + products[i]));
  };
  if (form == kAnyTaps) code_.loop("pair", (taps.count + 1) / 2, add);
  for (int pair = 0; 2 * pair < form; ++pair) add(pair);
  const auto shifted = [&](int i) {
    return sums.load(i * count, count) >> each_repeated(u32(shift), count);
  };
  if (!is_x86()) return {saturating_cast(Int(16, count), shifted(0))};
  return {packed(Int(16), shifted(0), shifted(1)), packed(Int(16), shifted(2), shifted(3))};
}

// 16-bit elements are widened within each 16 bytes, as a pack expects. Without one that is
// unsigned, they are widened where they lie, as the two halves of words.
Expr LineSums::real_sum(Form form, const WeightTable::Taps& taps, const Loader& load) const {
  const int count = lanes() * type_.bytes() / 4;
  const bool packs = target_.has_feature(Target::AVX2);
  const auto widened = [&](const Expr& vector) -> Exprs {
    if (type_.is_float()) return {vector};
    const Expr words = code_.let(as_elements(32, vector)), zero = make_zero(UInt(16, lanes()));
    Exprs halves;
    for (const bool high : {false, true}) {
      const Expr own = as_elements(16, words);
      const Expr on_top = packs  ? as_elements(32, zipped_in_lanes(zero, own, high))
                          : high ? words
                                 : words << 16;
      const Expr alone = packs  ? as_elements(32, zipped_in_lanes(own, zero, high))
                         : high ? words >> 16
                                : words & 0xffff;
      halves.push_back(
          cast(Float(32, count), type_.is_int() ? bits_of(on_top) >> 16 : bits_of(alone)));
    }
    return halves;
  };
  const Exprs sums = real_sums(
      code_, type_, Exprs(4 / type_.bytes(), make_zero(Float(32, count))),
      form == kAnyTaps ? taps.count : form, [&](const Expr& tap) { return taps.word(tap); },
      [&](const Expr& tap) {
        return widened(load(taps.first + (form == kAnyTaps ? tap : min(tap, taps.count - 1))));
      });
  if (type_.is_float()) return sums[0];
  if (packs) return packed(type_, nearest_integers(sums[0]), nearest_integers(sums[1]));
  const auto stored = [&](int i) { return as_elements(32, rounded_within(type_, sums[i])); };
  return reinterpret(type_.with_lanes(lanes()), (stored(0) & 0xffff) | stored(1) << 16);
}

Expr LineSums::sum(Form form, const WeightTable::Taps& taps, const Expr& bits,
                   const Loader& load) const {
  if (form == 1) return load(taps.first);
  if (type_ != UInt(8)) return real_sum(form, taps, load);
  if (form == 2) return between(taps, load);
  const Exprs sums = fixed_sums(form, taps, bits, load);
  return is_x86() ? packed(UInt(8), sums[0], sums[1]) : saturating_cast(UInt(8, lanes()), sums[0]);
}

Expr LineSums::fine_sum(Form form, const WeightTable::Taps& taps, const Expr& bits,
                        const Loader& load) const {
  if (form == 1) return cast(Int(16, lanes()), load(taps.first)) * (1 << kFineBits);
  const Exprs sums = fixed_sums(form, taps, bits - kFineBits, load);
  Expr all = sums[0];
  if (is_x86()) {
    const int words = lanes() / 8;
    const Expr both =
        code_.let(Shuffle::make_concat({as_elements(64, sums[0]), as_elements(64, sums[1])}));
    all = as_signed(16, rearranged(both, 2 * words,
                                   [&](int i) { return i / 2 % 2 * words + i / 4 * 2 + i % 2; }));
  }
  return max(min(all, 255 << kFineBits), 0);
}

}  // namespace sylvite::gen
