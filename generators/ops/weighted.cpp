#include "generators/ops/filters.h"
#include "generators/ops/reals.h"
#include "generators/pipeline/divisor.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using detail::TapsForm;
using Values = Combining::Values;

Combining sum_of(Type type, const Taps& taps, bool is_symmetric = false) {
  return {Combining::sum, [=](const Values& v) { return Values{cast(type, v[0])}; }, taps,
          is_symmetric};
}

// Sums are f32 for an integer result only while they are under 2^22.
Expr stored_sum(Type type, const Values& sum) {
  const bool is_small = sum[0].type() == Float(32) && !type.is_float();
  return is_small ? stored_small(type, sum[0]) : stored(type, sum[0]);
}

// (sum + 32768) >> 16, for a sum of 24 bits: from that of the high bytes, and its own low 16 bits.
Expr rounded_from_halves(Type type, const Values& sums) {
  const Expr &high = sums[0], low = sums[1] - (high << 8);
  return saturating_cast(type, i16((high + (low >> 8) + 128) >> 8));
}

// The same from a 256th of the sum, which need only be within 95, and its low 16 bits. Taken as
// signed, those are how far the sum lies from the nearest multiple of 65536. To add 128 would be
// a rounding shift, whose result LLVM does not know to fit a byte.
Expr rounded_from_rough(Type type, const Values& sums) {
  return cast(type, (sums[0] - u16(i16(sums[1]) >> 8) + 96) >> 8);
}

Expr high_product(const Expr& a, const Expr& b) {
  return cast(a.type(), widening_mul(a, b) >> 16);
}

// A rough 256th of the product, which is under 1 out, and its low 16 bits. A Gaussian's middle tap
// is under 256, and the others under 128. A `multiplier` takes so many 65536ths of the rough tap.
Values halves_of_product(const Values& cells, const Expr& factor, const Expr& multiplier = {}) {
  const bool is_pair = cells.size() == 2;
  const Expr mean = is_pair ? rounding_halving_add(cells[0], cells[1]) : cells[0];
  const Expr rough = factor << (is_pair ? 9 : 8);
  return {
      high_product(
          mean, multiplier.defined() ? high_product(rough, cast(rough.type(), multiplier)) : rough),
      (is_pair ? cells[0] + cells[1] : cells[0]) * factor};
}

}  // namespace

Type tap_type(TapsForm form) {
  if (form == TapsForm::real || form == TapsForm::wide)
    return Float(form == TapsForm::real ? 32 : 64);
  return form == TapsForm::signed16 ? Int(16) : UInt(16);
}

SeparableFilter weighted(const FilterWindow& window, TapsForm form, const Taps& down,
                         const Taps& across, const ShortDivision& division,
                         const Arithmetic& machine) {
  const Type sum = tap_type(form);
  SeparableFilter filter{window.rows, window.columns, sum_of(sum, down, sum.is_uint()),
                         sum_of(sum, across, sum.is_uint()), stored_sum};
  if (form == TapsForm::smooth16) {
    filter.finish = [=](Type type, const Values& total) {
      const Expr high = high_product(total[0] + division.half, division.multiplier);
      return saturating_cast(type, i16(high >> division.shift));
    };
  } else if (form == TapsForm::smooth24 && machine.register_bits >= 32) {
    filter.across = sum_of(UInt(32), across, true);
    filter.finish = [](Type type, const Values& total) {
      return cast(type, (total[0] + 32768) >> 16);
    };
  } else if (form == TapsForm::smooth24) {
    if (machine.has_high_products) {
      filter.across.weigh = [](const Values& cells, const Expr& factor) {
        return halves_of_product(cells, factor);
      };
    } else {
      filter.across.enter = [](const Values& v) { return Values{v[0] >> 8, v[0]}; };
    }
    filter.finish = machine.has_high_products ? rounded_from_rough : rounded_from_halves;
  }
  return filter;
}

SeparableFilter weighted_exactly(const FilterWindow& window, const Taps& down, const Taps& across,
                                 int divisor) {
  const auto finish = [=](Type type, const Values& sum) {
    return stored_sum(type, {f32(sum[0]) * (1.0F / static_cast<float>(divisor))});
  };
  return {window.rows, window.columns, sum_of(Int(32), down, true), sum_of(Int(32), across, true),
          finish};
}

// A rough quotient, which is a little low, leaves the result one of two. The remainder's low 16
// bits then say which, so no sum needs 32.
SeparableFilter smoothed(const FilterWindow& window, const Taps& down, const Taps& across,
                         const SmoothDivision& division) {
  const Expr& scale = division.scale;
  const Expr is_nearest = division.is_nearest != 0;
  const Expr rough_bits = 23 - count_leading_zeros(u32(scale - 1));
  const Expr bias = u16((i32(is_nearest) << rough_bits) / 2 - 1);
  const Expr most_remainder = u16(select(is_nearest, scale / 2, scale - 1));
  const Expr has_ties = u16(is_nearest && scale % 2 == 0);
  const auto finish = [=](Type type, const Values& sums) {
    const Expr quotient = i16(sums[0] + bias) >> (u16(rough_bits) & 15);
    const Expr remainder = sums[1] - u16(quotient) * u16(scale) + (u16(quotient) & has_ties);
    return saturating_cast(type, quotient - (i16(most_remainder - remainder) >> 15));
  };
  SeparableFilter filter{window.rows, window.columns, sum_of(UInt(16), down, true),
                         sum_of(UInt(16), across, true), finish};
  filter.across.weigh = [=](const Values& cells, const Expr& factor) {
    return halves_of_product(cells, factor, u16(division.multiplier));
  };
  return filter;
}

SeparableFilter factored(const FilterWindow& window, const Taps& down, const Taps& across,
                         const Expr& scale, const Expr& is_nearest) {
  const auto finish = [=, by_scale = Divisor(scale)](Type type, const Values& sum) {
    const Expr size = abs(sum[0]), quotient = by_scale.quotient(size);
    const Expr twice_rest = 2 * (size - quotient * u32(scale)) + (quotient & 1);
    const Expr rounded =
        quotient + u32(twice_rest > select(is_nearest, u32(scale), UInt(32).max()));
    return saturating_cast(type, i32(select(sum[0] < 0, 0 - rounded, rounded)));
  };
  return {window.rows, window.columns, sum_of(Int(32), down), sum_of(Int(32), across), finish};
}

ListedFilter weighted(const FilterWindow& window, const Expr& count, const Taps& taps) {
  const auto as_real = [](const Values& v) {
    return Values{v[0].type().is_float() ? v[0] : f32(v[0])};
  };
  return {window.rows, window.columns, count, {Combining::sum, as_real, taps}, stored_sum};
}

}  // namespace sylvite::gen
