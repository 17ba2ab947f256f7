#include "generators/ops/filters.h"
#include "generators/ops/reals.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Internal::Call;
using Values = Combining::Values;

Combining sum_of(const std::function<Expr(const Expr&)>& term) {
  return {Combining::sum, [=](const Values& v) { return Values{term(v[0])}; }};
}

Expr same(const Expr& value) {
  return value;
}

// For a quotient of at most `most`. An odd area has no ties, and a small one leaves f32 no doubt.
// Otherwise the estimate is within 1, and its remainder corrects it.
Expr mean_of(const Expr& sum, const Expr& area, const Expr& bias, int most) {
  const auto times = [&](const Expr& whole, float factor) {
    const Expr inverse = strict(factor, Call::strict_div, f32(area));
    return strict_float(nearest_integer(f32(i32(whole)) * inverse));
  };
  const Expr to_even = bias < 0;
  const Expr estimate = times(sum >> 1, 2), odd = estimate & i32(to_even);
  const Expr twice_rest = 2 * i32(sum - u32(estimate) * u32(area));
  const Expr above = select(to_even, area, 2 * (area - bias) - 1),
             below = select(to_even, area, 2 * bias);
  return branch(area % 2 == 1 && area < 4'000'000 / most,
                times(sum + u32(select(to_even, 0, bias - area / 2)), 1),
                estimate - ((above - odd - twice_rest) >> 31) + ((below - odd + twice_rest) >> 31));
}

// The sum becomes the low bits of an f64, since few processors convert a u64. Less half of the
// area, and a half more, a biased sum is never a tie, and rounds to its quotient's floor.
Expr wide_mean_of(const Expr& sum, const Expr& area, const Expr& bias) {
  const Expr shift(0x1p52);
  const Expr real = reinterpret<double>(sum | reinterpret<uint64_t>(shift));
  const Expr offset = f64(select(bias < 0, 0, 2 * bias + 1 - area)) * Expr(0.5);
  return strict_float(nearest_integer((real - shift + offset) / f64(area)));
}

Expr share_of(const Expr& value, const Expr& count) {
  const Expr one = Internal::make_one(value.type());
  return strict(value, Call::strict_mul, strict(one, Call::strict_div, cast(value.type(), count)));
}

Expr as_result(Type type, const Values& total) {
  return cast(type, total[0]);
}

}  // namespace

SeparableFilter box_blur(const FilterWindow& window, Type type, const Expr& flips, bool is_wide,
                         const MeanRounding& rounding) {
  const Type bits = UInt(type.bits());
  const Expr flipped = type.bits() == 8 ? bits.min() : cast(bits, flips);
  const Expr area = window.rows.length * window.columns.length;
  const auto finish = [=](Type result, const Values& sum) {
    Expr total = sum[0];
    if (type.bits() == 16) {
      const auto wide = [&](const Expr& number) { return cast(total.type(), number); };
      const Expr by_sign =
          select(total < wide(area) << 15, wide(rounding.if_negative), wide(rounding.otherwise));
      total = branch((rounding.if_negative | rounding.otherwise) != 0, total + by_sign, total);
    }
    const Expr mean = is_wide ? wide_mean_of(total, area, rounding.bias)
                              : mean_of(total, area, rounding.bias, 1 << type.bits());
    if (result.bits() > type.bits()) return saturating_cast(result, mean);
    return reinterpret(result, saturating_cast(bits, mean) ^ flipped);
  };
  return {window.rows, window.columns,
          sum_of([=](const Expr& value) { return u32(reinterpret(bits, value) ^ flipped); }),
          sum_of([=](const Expr& column) { return is_wide ? u64(column) : column; }), finish};
}

// Each term is divided first, so that no sum overflows.
SeparableFilter mean_down(const WindowAxis& rows) {
  return {rows,
          {1, 0},
          sum_of([=](const Expr& v) { return share_of(f64(v), rows.length); }),
          sum_of(same),
          as_result};
}

SeparableFilter mean_across(const WindowAxis& columns) {
  return {{1, 0},
          columns,
          sum_of([=](const Expr& v) { return share_of(v, columns.length); }),
          sum_of(same),
          as_result};
}

}  // namespace sylvite::gen
