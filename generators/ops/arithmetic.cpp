#include "generators/ops/reals.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::f64;
using ConciseCasts::u16;
using Binary = std::function<Expr(const Expr& a, const Expr& b)>;

constexpr double kFar = 0x1p17;  // A sum or a difference of 16-bit integers saturates before this.

// The low 32 bits of the nearest integer to a number that has been kept within `far`.
Expr whole(const Expr& number, double far) {
  const Expr known = select(is_nan_bits(number), f64(0), number);
  return strict_float(nearest_integer(clamp(known, Expr(-far), Expr(far))));
}

// For integers, numbers are rounded and saturated.
Image exact(const Image& a, const Second& b, const Binary& of_integers, const Binary& of_floats) {
  const Type type = a.type();
  const auto convert = [&](Operands n) {
    return type.is_float() ? f32(n[0]) : saturating_cast(type, whole(n[0], kFar));
  };
  const auto formula = [=](Operands v) {
    if (type.is_float()) return strict_float(of_floats(v[0], v[1]));
    return saturating_cast(type, of_integers(v[0], v[1]));
  };
  const Image second =
      b.image.defined() ? b.image : uniform(for_each_channel({b.numbers}, convert), a);
  return pointwise({a, second}, {formula});
}

// Integers plus `sign` times some numbers. As unsigned values they go up by one amount and down by
// another, of which one is 0, and so need no wider type.
Image shifted_by(const Image& a, const Reals& numbers, int sign) {
  const Type type = a.type(), bits = UInt(type.bits());
  const auto amount = [&](int direction) {
    const auto convert = [&](Operands n) {
      return saturating_cast(bits, direction * whole(n[0], kFar));
    };
    return uniform(for_each_channel({numbers}, convert), a);
  };
  const auto formula = [=](Operands v) {
    const Expr least = reinterpret(bits, type.min());
    const Expr raised = saturating_add(reinterpret(bits, v[0]) ^ least, v[1]);
    return reinterpret(type, saturating_sub(raised, v[2]) ^ least);
  };
  return pointwise({a, amount(sign), amount(-sign)}, {formula});
}

// How far integers are from some numbers: as far as from the type's nearest value, plus the rest of
// the way. That too needs no wider type.
Image distance_from(const Image& a, const Reals& numbers) {
  const Type type = a.type();
  const auto nearest = [&](Operands n) { return saturating_cast(type, whole(n[0], kFar)); };
  const auto rest = [&](Operands n) {
    return saturating_cast(UInt(type.bits()), absd(whole(n[0], kFar), cast<int>(nearest(n))));
  };
  const auto formula = [=](Operands v) {
    return saturating_cast(type, saturating_add(absd(v[0], v[1]), v[2]));
  };
  return pointwise({a, uniform(for_each_channel({numbers}, nearest), a),
                    uniform(for_each_channel({numbers}, rest), a)},
                   {formula});
}

// A NaN wins, and -0 is less than 0. As integers, negative floats are in reverse order, and the
// NaNs of each sign lie beyond its infinity.
Expr extreme(const Expr& a, const Expr& b, bool least) {
  const Expr x = bits_of(a), y = bits_of(b), most = max(x, y);
  const Expr most_negative =
      reinterpret<int>(max(reinterpret<uint32_t>(x), reinterpret<uint32_t>(y)));
  const Expr number = least ? select(most_negative < 0, most_negative, min(x, y))
                            : select(most < 0, min(x, y), most);
  const Expr other_end = least ? most : most_negative;
  return reinterpret<float>(select(is_nan_bits(reinterpret<float>(other_end)), other_end, number));
}

Image bitwise(const Image& a, const Second& b, const Binary& formula) {
  const auto convert = [&](Operands n) { return cast(a.type(), whole(n[0], 0x1p33)); };
  const Image second =
      b.image.defined() ? b.image : uniform(for_each_channel({b.numbers}, convert), a);
  return pointwise({a, second}, {[=](Operands v) { return formula(v[0], v[1]); }});
}

// In f32 for integers, where a factor beyond `far` saturates whatever is not 0. For an unsigned
// type, a negative one does what 0 does.
Image factor_for(const Image& a, const Reals& scale, double far) {
  const auto convert = [&](Operands n) {
    if (a.type().is_float()) return n[0];
    const Expr kept = strict_float(clamp(n[0], Expr(a.type().is_uint() ? 0 : -far), Expr(far)));
    return f32(select(is_nan_bits(n[0]), f64(0), kept));
  };
  return uniform(for_each_channel({scale}, convert), a);
}

Expr is_exactly(const Reals& scale, double value) {
  return in_every_channel({scale},
                          [=](Operands n) { return bits_of(n[0]) == bits_of(Expr(value)); });
}

// Of an f32 that is not NaN, nor negative for an unsigned type.
Expr saturated(Type type, const Expr& value) {
  const Expr lowered = min(value, 0x1p20F);
  return stored_small(type, strict_float(type.is_uint() ? lowered : max(lowered, -0x1p20F)));
}

// Extreme values are scaled by a power of two, so that no square overflows or vanishes.
Expr length_of(const Expr& x, const Expr& y) {
  const Expr longer = reinterpret<float>(max(magnitude_bits(x), magnitude_bits(y)));
  const Expr is_huge = !is_within(longer, 0x1p60), is_tiny = is_within(longer, 0x1p-60);
  const Expr in = select(is_huge, 0x1p-70F, 0x1p90F), out = select(is_huge, 0x1p70F, 0x1p-90F);
  return strict_float(branch(is_huge || (is_tiny && !is_within(longer, 0)),
                             sqrt((x * in) * (x * in) + (y * in) * (y * in)) * out,
                             sqrt(x * x + y * y)));
}

// The nearest integer to a * b / m, where m is the greatest of their unsigned type. It is never a
// tie. For u16, it is the product's high half, plus the sum of its halves over m.
Expr product_of_fractions(const Expr& a, const Expr& b) {
  const Expr product = widening_mul(a, b);
  if (a.type().bits() == 8) return cast<uint8_t>(widening_mul(product + 128, u16(257)) >> 16);
  const Expr high = u16(product >> 16), low = a * b;
  return high + (saturating_add(high, low) >> 15) + u16(rounding_halving_add(high, low) >= 49152);
}

}  // namespace

Image add(const Image& a, const Second& b) {
  if (!b.image.defined() && !a.type().is_float()) return shifted_by(a, b.numbers, 1);
  return exact(a, b, [](auto x, auto y) { return saturating_add(x, y); }, std::plus<>());
}

Image subtract(const Image& a, const Second& b) {
  if (!b.image.defined() && !a.type().is_float()) return shifted_by(a, b.numbers, -1);
  return exact(a, b, [](auto x, auto y) { return saturating_sub(x, y); }, std::minus<>());
}

Image abs_diff(const Image& a, const Second& b) {
  if (!b.image.defined() && !a.type().is_float()) return distance_from(a, b.numbers);
  return exact(
      a, b, [](auto x, auto y) { return absd(x, y); },
      [](auto x, auto y) { return absolute(x - y); });
}

Image minimum(const Image& a, const Second& b) {
  return exact(
      a, b, [](auto x, auto y) { return min(x, y); },
      [](auto x, auto y) { return extreme(x, y, true); });
}

Image maximum(const Image& a, const Second& b) {
  return exact(
      a, b, [](auto x, auto y) { return max(x, y); },
      [](auto x, auto y) { return extreme(x, y, false); });
}

// A scaled product of floats is formed in f64, where it cannot overflow on the way.
Image multiply(const Image& a, const Second& b, const Reals& scale) {
  const Type type = a.type();
  if (!b.image.defined()) {
    const auto product = [](Operands n) { return strict_float(n[0] * n[1]); };
    return convert(a, type, for_each_channel({b.numbers, scale}, product), Reals(4, Expr(-0.0)));
  }
  const auto formula = [=](Operands v) {
    if (type.is_float())
      return strict_float(branch(v[3] != 0, v[0] * v[1], f32(f64(v[0]) * f64(v[1]) * v[2])));
    const Expr product = widening_mul(v[0], v[1]);
    // Bytes by their factor stay under 2^24, which needs no clamp.
    Expr scaled = type == UInt(8) ? stored_small(type, strict_float(f32(product) * v[2]))
                                  : saturated(type, strict_float(f32(v[0]) * f32(v[1]) * v[2]));
    if (type.is_uint()) scaled = branch(v[4] != 0, product_of_fractions(v[0], v[1]), scaled);
    return branch(v[3] != 0, saturating_cast(type, product), scaled);
  };
  const double range = std::ldexp(1, type.bits());
  return pointwise({a, b.image, factor_for(a, scale, range)},
                   {formula, {is_exactly(scale, 1), is_exactly(scale, 1 / (range - 1))}});
}

Image divide(const Image& a, const Second& b, const Reals& scale) {
  const Type type = a.type();
  if (!b.image.defined()) {
    const auto quotient = [&](Operands n) {
      const Expr factor = strict_float(n[1] / n[0]);
      return type.is_float() ? factor : select(is_within(n[0], 0), f64(0), factor);
    };
    return convert(a, type, for_each_channel({b.numbers, scale}, quotient), Reals(4, Expr(-0.0)));
  }
  const auto formula = [=](Operands v) {
    if (type.is_float())
      return strict_float(branch(v[3] != 0, v[0] / v[1], f32(f64(v[0]) * v[2] / f64(v[1]))));
    const Expr by_zero = v[1] == 0;
    const Expr dividend = f32(select(by_zero, 0, v[0])), divisor = f32(select(by_zero, 1, v[1]));
    return saturated(type, strict_float(dividend * v[2] / divisor));
  };
  return pointwise({a, b.image, factor_for(a, scale, 0x1p34)}, {formula, {is_exactly(scale, 1)}});
}

Image bitwise_and(const Image& a, const Second& b) {
  return bitwise(a, b, std::bit_and<>());
}

Image bitwise_or(const Image& a, const Second& b) {
  return bitwise(a, b, std::bit_or<>());
}

Image bitwise_xor(const Image& a, const Second& b) {
  return bitwise(a, b, std::bit_xor<>());
}

Image bitwise_not(const Image& a) {
  return pointwise({a}, {[](Operands v) { return ~v[0]; }});
}

Image magnitude(const Image& x, const Image& y, const Expr& norm, Type result) {
  const auto of_integers = [=](Operands v) {
    const Expr across = abs(v[0]), down = abs(v[1]);
    const Expr l1 = result.is_float() ? widening_add(across, down) : saturating_add(across, down);
    const Expr l2 = strict_float(sqrt(f32(v[0]) * f32(v[0]) + f32(v[1]) * f32(v[1])));
    return branch(
        is(v[2], Norm::l2), result.is_float() ? l2 : stored_small(result, l2),
        stored(result, branch(is(v[2], Norm::l1), l1, cast(l1.type(), max(across, down)))));
  };
  const auto of_floats = [=](Operands v) {
    const Type sum = result.is_float() ? Float(32) : Float(64);  // So that it is rounded only once.
    const Expr l1 = strict_float(cast(sum, absolute(v[0])) + cast(sum, absolute(v[1])));
    const Expr inf = reinterpret<float>(max(magnitude_bits(v[0]), magnitude_bits(v[1])));
    return branch(is(v[2], Norm::l1), stored(result, l1),
                  stored(result, branch(is(v[2], Norm::l2), length_of(v[0], v[1]), inf)));
  };
  return pointwise(
      {x, y}, x.type().is_float() ? Pointwise{of_floats, {norm}} : Pointwise{of_integers, {norm}});
}

}  // namespace sylvite::gen
