// (x * prescale - origin) * scale + base, kept from `low` to `high`. Subtracting first is what
// keeps a large offset from cancelling, so all of it is strict.
#include "generators/ops/mapping.h"

#include "generators/ops/reals.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;

// A difference of `reach` or more gives exactly `high`. In f32, one of s32 is first shifted down so
// far, to fit an i32.
enum Field { kOrigin, kScale, kBase, kLow, kHigh, kReach, kPrescale, kFitsF32, kShift };

Expr power_of_two(int exponent) {
  return Expr(std::ldexp(1, exponent));
}

Expr exponent_of(const Expr& value) {
  return cast<int>(magnitude_bits(value) >> 52) - 1023;
}

bool may_use_f32(const MappingArguments& in) {
  return in.source.bits() <= 16 || in.source == Float(32) ||
         (in.source == Int(32) && in.result != Int(32));
}

bool maps_integers(const MappingArguments& in) {
  return in.source.bits() <= 16 && !in.result.is_float();
}

// Where the line's ends are whole numbers, or it runs through 0, and it stays under 2^22. One
// rounding then lands on each end, so nothing but the type's range need be tested.
Expr between_integers(const MappingArguments& in, const std::vector<Expr>& all,
                      const Expr& element) {
  const Expr shifter = 0x1.8p23F;
  const Expr difference = cast<int>(element) - cast<int>(all[kOrigin]);
  const Expr line =
      cast<float>(difference) * cast<float>(all[kScale]) + cast<float>(all[kBase] + f64(shifter));
  return saturating_cast(in.result, bits_of(line) - bits_of(shifter));
}

Expr finite(const Expr& value) {
  return select(exponent_of(value) > 1023, reinterpret(Float(64), bits_of(value) - 1), value);
}

// A scale by which a line in f32 gets to `beta`, whether or not its product is rounded. Each step
// that falls short is raised to the next f32. Most of it avoids f64, which some GPUs run slowly.
Expr reaching_scale(const MappingArguments& in, const Expr& range) {
  const auto raised_if = [](const Expr& is_short, const Expr& real) {
    return reinterpret<float>(bits_of(real) + cast<int>(is_short));
  };
  const Expr low = cast<float>(in.alpha), high = cast<float>(in.beta), run = cast<float>(range);
  const Expr rise = raised_if(low + (high - low) < high, high - low);
  return strict_float(f64(raised_if(f64(rise / run) * f64(run) < f64(rise), rise / run)));
}

Expr in_type(Type real, const MappingArguments& in, const std::vector<Expr>& all,
             const Expr& element) {
  const auto field = [&](Field name) { return cast(real, all[name]); };
  Expr value = cast(real, element);
  if (in.source == Float(64)) value = strict(value, Internal::Call::strict_mul, field(kPrescale));
  Expr difference = strict(value, Internal::Call::strict_sub, field(kOrigin));
  if (in.source == Int(32) && real.bits() == 32) {
    // Not by way of an i32, since Halide would join the two casts and lose the sign.
    const Expr origin = cast<uint32_t>(all[kOrigin] + power_of_two(31)) ^ Expr(uint32_t{1} << 31);
    const Expr exact = cast<uint32_t>(element) - origin;
    difference = cast(real, reinterpret<int>(exact >> all[kShift]));
  }
  const Expr product = strict(difference, Internal::Call::strict_mul, field(kScale));
  const Expr line = strict(product, Internal::Call::strict_add, field(kBase));
  const auto unless_nan = [&](const Expr& otherwise, const Expr& result) {
    return in.source.is_float() ? select(is_nan_bits(line), otherwise, result) : result;
  };
  if (!in.result.is_float()) {
    if (!in.compares_nan || real != in.source) {
      const Expr within = kept_between(line, field(kLow), field(kHigh));
      return saturating_cast(in.result, unless_nan(0, strict_float(nearest_integer(within))));
    }
    // Floats become u8, and a NaN 0. Only an infinity falls below `low`, and none is mapped in f32.
    const Expr raised =
        real.bits() == 32 ? line : select(is_less(line, field(kLow)), field(kLow), line);
    return stored_small(in.result, kept_between(raised, cast(real, 0), field(kHigh)));
  }

  const Expr kept = clamp(line, field(kLow), field(kHigh));
  Expr ranged = unless_nan(line, select(difference >= field(kReach), field(kHigh), kept));
  if (real.bits() == 32) {
    // The range is finite, so nothing falls below it. A NaN fails the test.
    const Expr fused = difference * field(kScale) + field(kBase);
    ranged = select(is_less(field(kHigh), fused), field(kHigh), fused);
  }
  const Expr scaled = strict(value, Internal::Call::strict_mul, field(kScale));
  return branch(in.by_range, cast(in.result, ranged), cast(in.result, scaled));
}

}  // namespace

std::vector<Expr> coefficients(const MappingArguments& in) {
  using Internal::Call;
  const Expr least = select(in.by_range, finite(in.statistics[0]), f64(0));
  const Expr greatest = select(in.by_range, finite(in.statistics[1]), in.statistics[0]);
  // An exact factor that keeps the range, and so the scale, from overflowing.
  const Expr exponent = max(exponent_of(least), exponent_of(greatest));
  const Expr prescale = in.source != Float(64) ? f64(1)
                                               : select(exponent > 256, power_of_two(-600),
                                                        exponent < -256, power_of_two(600), f64(1));
  const Expr origin = strict(least, Call::strict_mul, prescale);
  Expr range = strict(strict(greatest, Call::strict_mul, prescale), Call::strict_sub, origin);
  const Expr is_flat = magnitude_bits(range) == 0;
  const Expr base = select(in.by_range, in.alpha, f64(0));
  const Expr rise = select(in.by_range, in.beta - in.alpha, in.alpha);
  const auto is_moderate = [](const Expr& value, const Expr& most) {
    return magnitude_bits(value) == 0 || (exponent_of(value) > -40 && exponent_of(value) < most);
  };
  // An f32 line is within 1 of an integer result only if its ends are small. One through 0 always
  // is.
  Expr fits_f32 = is_moderate(range, 40) && is_moderate(rise, select(in.by_range, 17, 40)) &&
                  is_moderate(base, 17);
  Expr shift = cast<uint32_t>(0);
  if (in.source == Int(32) && may_use_f32(in)) {
    shift = cast<uint32_t>(in.by_range && fits_f32 && exponent_of(range) >= 31);
    range = select(shift != 0, f64(cast<uint32_t>(range) >> 1), range);
  }
  Expr scale = select(is_flat, f64(0), strict(rise, Call::strict_div, range));
  if (maps_integers(in)) {
    const Expr has_whole_ends = !in.by_range || (floor(base) == base && floor(rise) == rise);
    fits_f32 = fits_f32 && has_whole_ends &&
               abs(scale) * min(range, f64(in.source.max()) - f64(in.source.min())) < 1 << 21;
  }

  const Expr infinity = reinterpret(Float(64), infinity_bits(Float(64)));
  Expr low = select(in.by_range, in.alpha, reinterpret(Float(64), Expr(uint64_t{0xfff} << 52)));
  Expr high = select(in.by_range, in.beta, infinity);
  if (!in.result.is_float()) {
    // A little steeper, the line passes `high` at the greatest value, with no test for that.
    const Expr steeper = select(in.source.bits() == 32 && may_use_f32(in) && fits_f32,
                                power_of_two(-21), power_of_two(-50));
    scale = strict(scale, Call::strict_mul, select(in.by_range, 1 + steeper, f64(1)));
    low = clamp(select(in.by_range, in.alpha, f64(in.result.min())), f64(in.result.min()),
                f64(in.result.max()));
    high = clamp(select(in.by_range, in.beta, f64(in.result.max())), f64(in.result.min()),
                 f64(in.result.max()));
  } else if (may_use_f32(in)) {
    scale = branch(in.by_range && fits_f32 && !is_flat, reaching_scale(in, range), scale);
  }
  return {origin,   scale,
          base,     low,
          high,     select(in.by_range && !is_flat, range, infinity),
          prescale, cast<int>(fits_f32),
          shift};
}

Expr mapped(const MappingArguments& in, const std::vector<Expr>& coefficients,
            const Expr& element) {
  const Expr precise = in_type(Float(64), in, coefficients, element);
  if (!may_use_f32(in)) return precise;
  const Expr fast = maps_integers(in) ? between_integers(in, coefficients, element)
                                      : in_type(Float(32), in, coefficients, element);
  return branch(coefficients[kFitsF32] != 0, fast, precise);
}

}  // namespace sylvite::gen
