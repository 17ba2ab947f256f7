#include "generators/ops/reals.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::i32;
using ConciseCasts::u8;

constexpr int kInfinityKey = 0x7f800000;

// The keys of some values of a type, from the least to the greatest. Any comparison with a number
// is a test for such a span.
struct Span {
  Expr least, most;
};

// From i32 keys. With no value in it, or unless it `exists`, its ends are crossed.
Span span_of(Type type, const Expr& least, const Expr& most, const Expr& exists) {
  const Expr low = max(least, type.is_float() ? Expr(-kInfinityKey) : i32(type.min()));
  const Expr high = min(most, type.is_float() ? Expr(kInfinityKey) : i32(type.max()));
  const Type key = type.is_float() ? Int(32) : type;
  const Expr is_empty = !exists || high < low;
  return {cast(key, select(is_empty, 1, low)), cast(key, select(is_empty, 0, high))};
}

Expr is_key_at_most(const Expr& a, const Expr& b) {
  return key_of(a) <= key_of(b);
}

Expr as_mask(const Expr& holds) {
  return select(holds, u8(255), u8(0));
}

// Of floats that the machine can compare. A strict <= would take NaN.
Expr is_at_most(const Expr& a, const Expr& b) {
  return strict_float(a < b || a == b);
}

// not_equal has the span of equal.
Span span_for(Type type, const Expr& op, const Expr& number) {
  const auto [below, above] = bracket(type, number);
  const Expr is_under = is(op, Comparison::less) || is(op, Comparison::less_equal);
  const Expr is_over = is(op, Comparison::greater) || is(op, Comparison::greater_equal);
  return span_of(type,
                 select(is_under, -kInfinityKey, is(op, Comparison::greater), below + 1, above),
                 select(is_over, kInfinityKey, is(op, Comparison::less), above - 1, below),
                 !is_nan_bits(number));
}

// 255 where an element is in its channel's span, or with `is_negated` where it is not.
// `may_be_open` adds loops for spans that have only one end.
Image in_spans(const Image& src, const std::vector<Reals>& numbers,
               const std::function<Span(Operands)>& span, const Expr& is_negated,
               bool may_be_open) {
  const bool by_floats = src.type().is_float() && src.arithmetic().compares_nan;
  const auto end_at = [&](Expr Span::* end) {
    const auto of_channel = [&](Operands n) {
      return by_floats ? real_of_key(span(n).*end) : span(n).*end;
    };
    return uniform(for_each_channel(numbers, of_channel), src);
  };
  const auto formula = [=](Operands v) {
    const auto at_most = by_floats ? is_at_most : is_key_at_most;
    const Expr from_least = at_most(v[1], v[0]), to_most = at_most(v[0], v[2]);
    const Expr within = as_mask(from_least && to_most) ^ v[3];
    return branch(v[4] != 0, as_mask(to_most), branch(v[5] != 0, as_mask(from_least), within));
  };
  // One comparison does for a span that reaches an end of the type, unless a NaN's key lies beyond.
  const auto reaches = [&](Expr Span::* end) -> Expr {
    if (!may_be_open || by_floats != src.type().is_float()) return 0;
    const Span all = span_of(src.type(), -kInfinityKey, kInfinityKey, Internal::const_true());
    const auto test = [&](Operands n) { return span(n).*end == all.*end && !is_negated; };
    return in_every_channel(numbers, test);
  };
  return pointwise({src, end_at(&Span::least), end_at(&Span::most)},
                   {formula, {as_mask(is_negated), reaches(&Span::least), reaches(&Span::most)}});
}

Image stored_numbers(const Reals& numbers, const Image& like) {
  const auto convert = [&](Operands n) { return stored(like.type(), n[0]); };
  return uniform(for_each_channel({numbers}, convert), like);
}

}  // namespace

Image compare(const Image& a, const Second& b, const Expr& op) {
  const Expr is_negated = is(op, Comparison::not_equal);
  if (!b.image.defined())
    return in_spans(
        a, {b.numbers}, [&](Operands n) { return span_for(a.type(), op, n[0]); }, is_negated, true);
  const bool by_floats = a.type().is_float() && a.arithmetic().compares_nan;
  const auto formula = [=](Operands v) {
    const Expr& chosen = v[2];
    const Expr x = by_floats ? v[0] : key_of(v[0]), y = by_floats ? v[1] : key_of(v[1]);
    const auto mask_of = [&](const Expr& holds) {
      if (by_floats) return as_mask(strict_float(holds));
      return as_mask(v[0].type().is_float() ? holds && !is_nan_bits(v[0]) && !is_nan_bits(v[1])
                                            : holds);
    };
    const auto at_most = [&](const Expr& low, const Expr& high) {
      return mask_of(by_floats ? is_at_most(low, high) : low <= high);
    };
    const Expr less = branch(is(chosen, Comparison::less), mask_of(x < y), at_most(x, y));
    const Expr more = branch(is(chosen, Comparison::greater), mask_of(y < x), at_most(y, x));
    return branch(
        chosen >= static_cast<int>(Comparison::greater), more,
        branch(chosen >= static_cast<int>(Comparison::less), less, mask_of(x == y) ^ v[3]));
  };
  return pointwise({a, b.image}, {formula, {op, as_mask(is_negated)}});
}

Image in_range(const Image& src, const Reals& low, const Reals& high) {
  const auto span = [&](Operands n) {
    return span_of(src.type(), bracket(src.type(), n[0]).above, bracket(src.type(), n[1]).below,
                   !is_nan_bits(n[0]) && !is_nan_bits(n[1]));
  };
  const auto in_all = [](const std::vector<Pixelwise::Pixel>& masks) {
    return Pixelwise::Pixel{
        std::accumulate(masks[0].begin(), masks[0].end(), u8(255), std::bit_and<>())};
  };
  return pixelwise({in_spans(src, {low, high}, span, Internal::const_false(), false)}, {in_all});
}

// On one side of the level an element becomes a number. On the other it is kept, or becomes 0.
Image threshold(const Image& src, const Expr& level, const Expr& kind, const Reals& value) {
  using Kind = ThresholdKind;
  const Type type = src.type(), bits = UInt(type.bits());
  const Span above = span_for(type, static_cast<int>(Comparison::greater), level);
  const Expr has_none = above.most < above.least;
  // An integer needs one comparison. Where none is above the level, all are taken to be, and the
  // sides are swapped.
  const bool by_floats = type.is_float() && src.arithmetic().compares_nan;
  const Expr bound = by_floats ? real_of_key(select(has_none, kInfinityKey, above.least - 1))
                     : type.is_float() ? above.least
                                       : select(has_none, type.min(), above.least);
  const Expr replaces_below = is(kind, Kind::binary_inverted) || is(kind, Kind::to_zero);
  const Expr is_swapped = type.is_float() ? replaces_below : replaces_below != has_none;
  const Expr is_binary = is(kind, Kind::binary) || is(kind, Kind::binary_inverted);
  const Expr cut = stored(type, type.is_float() ? level : f64(bracket(type, level).below));
  const auto number = [&](Operands n) {
    const auto own_bits = [&](const Expr& x) { return reinterpret(bits, x); };
    return select(is_binary, own_bits(stored(type, n[0])), is(kind, Kind::truncate), own_bits(cut),
                  bits.min());
  };
  const auto all_if = [=](const Expr& holds) { return select(holds, bits.max(), bits.min()); };
  const auto formula = [=](Operands v) {
    const Expr is_above = by_floats ? is_less(v[2], v[0])
                          : type.is_float()
                              ? is_key_at_most(v[2], v[0]) && is_key_at_most(v[0], v[3])
                              : v[2] <= v[0];
    const Expr is_replaced = all_if(is_above) ^ v[4];
    return reinterpret(type,
                       (v[1] & is_replaced) | (reinterpret(bits, v[0]) & v[5] & ~is_replaced));
  };
  return pointwise({src, uniform(for_each_channel({value}, number), src)},
                   {formula, {bound, above.most, all_if(is_swapped), all_if(!is_binary)}});
}

Image above_mean(const Image& src, const Image& mean, const Expr& offset, const Expr& inverted) {
  const Type type = src.type(), wide = type.is_float() ? Float(64) : Int(2 * type.bits());
  const Expr most(std::ldexp(1.0, type.bits())),
      least = clamp(strict_float(0 - offset), -most, most);
  const Expr whole = rounded(least) - select(rounded(least) > least, f64(1), f64(0));
  const auto formula = [=](Operands v) {
    const Expr own = cast(wide, v[0]), around = cast(wide, v[1]);
    if (!type.is_float()) return as_mask(own - around > v[2]) ^ v[3];
    const Expr bound = strict_float(around - v[2]);
    return as_mask(!is_nan_bits(own) && !is_nan_bits(bound) && is_less(bound, own)) ^ v[3];
  };
  return pointwise(
      {src, mean},
      {formula, {type.is_float() ? offset : cast(wide, i32(whole)), as_mask(inverted)}});
}

Image select_by(const Image& mask, const Image& a, const Second& b) {
  const auto spread = [channels = a.fixed_channels()](const std::vector<Pixelwise::Pixel>& masks) {
    return Pixelwise::Pixel(channels, masks[0][0]);
  };
  const auto formula = [](Operands v) {
    return reinterpret(v[0].type(), select(v[2] != 0, bits_of(v[0]), bits_of(v[1])));
  };
  return pointwise(
      {a, b.image.defined() ? b.image : stored_numbers(b.numbers, a), pixelwise({mask}, {spread})},
      {formula});
}

}  // namespace sylvite::gen
