// (sum |x|^p)^(1/p). For a p of 1 or 2 a total is that sum, in f64. For any other it is log2 of the
// norm so far, which no power can overflow.
#include <cmath>

#include "generators/ops/averages.h"
#include "generators/ops/pool.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::f64;
using ConciseCasts::i64;
using Internal::Call;
using Internal::Let;
using Internal::Variable;

// These stand for the logarithms of 0, infinity and NaN. Nothing that is added to one changes it.
constexpr double kOfZero = -1e30, kOfInfinity = 1e30, kOfNan = 2e30;

// log2((1 + s) / (1 - s)), for an f32 within a third of 0.
Expr log2_of_ratio(const Expr& s) {
  Expr series = 0.0F;
  for (int power = 13; power > 0; power -= 2)
    series = series * (s * s) + static_cast<float>(2 / M_LN2 / power);
  return series * s;
}

// 2^x, for an f32 within a half of 0.
Expr exp2_of_fraction(const Expr& x) {
  Expr series = 1.0F;
  for (int power = 7; power > 0; --power)
    series = series * (x * static_cast<float>(M_LN2 / power)) + 1;
  return series;
}

Expr log2_of(const Expr& magnitude) {
  const Expr is_subnormal = bits_of(magnitude) < 1 << 23;
  const Expr bits = bits_of(select(is_subnormal, magnitude * 0x1p24F, magnitude));
  const Expr exponent = (bits - bits_of(static_cast<float>(M_SQRT1_2))) >> 23;
  const Expr mantissa = reinterpret<float>(bits - exponent * (1 << 23));
  const Expr logarithm = f64(exponent - select(is_subnormal, 24, 0)) +
                         f64(log2_of_ratio((mantissa - 1) / (mantissa + 1)));
  return select(is_nan_bits(magnitude), Expr(kOfNan), !is_finite_bits(magnitude), Expr(kOfInfinity),
                bits_of(magnitude) == 0, Expr(kOfZero), logarithm);
}

// The greater, plus log2(1 + (lesser / greater)^p) / p.
Expr joined(const Expr& a, const Expr& b, const Expr& p) {
  const Expr gap = f32(min(absolute(a - b) * p, 100));
  const Expr whole = strict_float(nearest_integer(gap));
  const Expr ratio = exp2_of_fraction(f32(whole) - gap) * reinterpret<float>((127 - whole) << 23);
  return max(a, b) + f64(log2_of_ratio(ratio / (2 + ratio))) * deferred(1 / p);
}

Expr exp2_of(const Expr& logarithm) {
  const Expr near = clamp(logarithm, -200, 200), whole = strict_float(nearest_integer(near));
  const Expr power =
      f64(exp2_of_fraction(f32(near - f64(whole)))) * reinterpret<double>(i64(1023 + whole) << 52);
  return reinterpret<float>(
      select(logarithm > Expr((kOfInfinity + kOfNan) / 2), INT32_MAX, bits_of(f32(power))));
}

}  // namespace

Combiner norm_of_window(Type type, const Expr& p, const Arithmetic& arithmetic) {
  const Expr is_plain = p == 1 || p == 2;
  const auto term = [=](const Expr& stored) {
    const Expr magnitude = absolute(real_of(stored, arithmetic)), wide = f64(magnitude);
    return branch(is_plain, strict(wide, Call::strict_mul, select(p == 2, wide, f64(1))),
                  log2_of(magnitude));
  };
  const auto combine = [=](const Expr& a, const Expr& b) {
    // Named, or Halide would walk each operand once for each use, at every depth of a nest.
    const std::string first = Internal::unique_name('a'), second = Internal::unique_name('b');
    const Expr x = Variable::make(a.type(), first), y = Variable::make(b.type(), second);
    const Expr total = branch(is_plain, strict(x, Call::strict_add, y), joined(x, y, p));
    return Let::make(first, a, Let::make(second, b, total));
  };
  const auto finish = [=](const Expr& total) {
    const Expr plain = f32(branch(p == 2, strict_float(sqrt(total)), total));
    return stored_real(type, branch(is_plain, plain, exp2_of(total)), arithmetic);
  };
  return Combiner::by_rule(type, {select(is_plain, f64(0), Expr(kOfZero)), term, combine, finish});
}

}  // namespace sylvite::gen
