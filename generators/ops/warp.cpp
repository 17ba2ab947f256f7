#include "generators/ops/warp.h"

#include "generators/ops/blend.h"
#include "generators/ops/warp_axis.h"
#include "generators/pipeline/expressions.h"
#include "generators/pipeline/stand_in.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u16;
using ConciseCasts::u32;
using Values = Gather::Values;

// Keys' kernel with a = -0.75. A whole coordinate, or a flat window, gives its value as it is.
Expr cubic(const Values& taps, const Expr& t, bool keeps_floats) {
  const Expr s = 1 - t;
  const auto near = [](const Expr& x) { return (1.25F * x - 2.25F) * (x * x) + 1; };
  const Expr far = -0.75F * t * s;
  const Expr sum = strict_float((far * s * taps[0] + near(t) * taps[1]) +
                                (near(s) * taps[2] + far * t * taps[3]));
  if (!keeps_floats) return sum;
  const auto differs = [&](int i) { return bits_of(taps[i]) ^ bits_of(taps[1]); };
  return select(bits_of(t) == 0 || (differs(0) | differs(2) | differs(3)) == 0, taps[1], sum);
}

Expr bicubic(const Values& at, const Values& block, Type type) {
  Values rows;
  for (int row = 0; row < 4; ++row) {
    Values taps;
    for (int column = 0; column < 4; ++column)
      taps.push_back(cast(real_for(type), block[4 * row + column]));
    rows.push_back(cubic(taps, at[0], type.is_float()));
  }
  const Expr sum = cubic(rows, at[1], type.is_float());
  return type.is_float() ? sum : saturating_cast(type, strict_float(nearest_integer(sum)));
}

Values located(const WarpAxis& x, const WarpAxis& y, Interpolation interpolation, Type type,
               const Blend& blend) {
  if (interpolation == Interpolation::nearest)
    return {x.nearest(), y.nearest(), cast(UInt(type.bits()), x.misses(0) || y.misses(0))};
  if (interpolation == Interpolation::bilinear) {
    const BlendWeights weights = blend.weights(x.position(type), y.position(type), 1, 1);
    return {x.pair(), y.pair(), weights.across, weights.down, weights.coverage};
  }
  const Expr misses = x.misses(2) || y.misses(2);
  return {select(misses, 0, x.whole() - 1), select(misses, 0, y.whole() - 1),
          select(misses, cast(real_for(type), -1), x.fraction(type)), y.fraction(type)};
}

Values located_inside(const SplitCoordinate& x, const SplitCoordinate& y,
                      Interpolation interpolation, Type type, const Blend& blend) {
  if (interpolation == Interpolation::nearest) return {x.whole, y.whole};
  if (interpolation == Interpolation::bilinear)
    return {x.whole, y.whole, blend.weight(x.position(type)), blend.weight(y.position(type))};
  // Unsigned, since one that is outside may be any number.
  return {i32(u32(x.whole) - 1), i32(u32(y.whole) - 1), x.real_fraction(type),
          y.real_fraction(type)};
}

// What stand_in() gives, with no division. Where the image repeats, a coordinate has been folded,
// so its block reaches under three pixels outside.
Expr stand_in_nearby(const Expr& border, const Expr& index, const Expr& extent) {
  const Type type = index.type();
  const Expr size = cast(type, extent), wraps = is_border(border, Border::wrap);
  const Expr repeats_edge = cast(type, is_border(border, Border::reflect));
  const Expr mirrors = !wraps && !is_border(border, Border::replicate);
  const Expr before = select(mirrors, -repeats_edge, wraps, size, 0);
  const Expr after = select(mirrors, 2 * (size - 1) + repeats_edge, wraps, -size, 0);
  const Expr moved = select(mirrors, -index, index) + select(index < 0, before, after);
  return i32(clamp(moved, 0, size - 1)) | select(takes_border_value(border), -1, 0);
}

// `border` is not defined for a block that is inside.
Expr blended(const Values& at, const Values& block, const Expr& border, Interpolation interpolation,
             Type type, const Blend& blend) {
  if (interpolation == Interpolation::nearest)
    return border.defined() ? select(at[0] != 0, border, block[0]) : block[0];
  if (interpolation == Interpolation::bicubic) {
    const Expr value = bicubic(at, block, type);
    return border.defined() ? select(bits_of(at[0]) < 0, cast(type, border), value) : value;
  }
  const std::array<Expr, 4> taps = {block[0], block[1], block[2], block[3]};
  return border.defined() ? blend.sample(taps, border, {at[0], at[1], at[2]})
                          : blend.sample(taps, at[0], at[1]);
}

// The two forms of coordinates, of which fixed point serves only where f64 is slow.
class Places {
 public:
  using Use = std::function<Values(const Values& place)>;

  Places(const Coordinates& coordinates, bool may_be_fixed) : coordinates_(coordinates) {
    if (!may_be_fixed) coordinates_.fixed.reset();
  }

  Values coefficients() const {
    Values all = coordinates_.coefficients;
    if (!coordinates_.fixed) return all;
    all.insert(all.end(), coordinates_.fixed->coefficients.begin(),
               coordinates_.fixed->coefficients.end());
    all.push_back(coordinates_.fixed->serves);
    return all;
  }

  // `operands` are the guides, and then coefficients().
  Values in_f64(const Values& operands, const Use& use) const {
    return use(coordinates_.formula(operands));
  }

  Values in_either(Values operands, const Use& use) const {
    Values results = in_f64(operands, use);
    if (!coordinates_.fixed) return results;
    const auto first = operands.begin() + static_cast<ptrdiff_t>(coordinates_.guides.size());
    operands.erase(first, first + static_cast<ptrdiff_t>(coordinates_.coefficients.size()));
    const Values fixed = use(coordinates_.fixed->formula(operands));
    for (size_t i = 0; i < results.size(); ++i)
      results[i] = branch(operands.back(), fixed[i], results[i]);
    return results;
  }

 private:
  Coordinates coordinates_;
};

}  // namespace

// s16 is sampled as u16, with its sign bit flipped, so that one kernel serves both.
Image sample(const Image& src, const Coordinates& coordinates, const Sampler& how) {
  const Interpolation method = how.interpolation;
  const bool flips = method != Interpolation::nearest && src.type().bits() == 16;
  const Type type = flips ? UInt(16) : src.type();
  const Expr is_signed = how.is_signed.defined() ? how.is_signed : Expr(src.type().is_int()) != 0;
  const Expr sign = select(is_signed, 1 << 15, 0);
  const Blend blend(type, src.arithmetic().register_bits, Blend::Bits::portable);
  const bool rounds = method == Interpolation::nearest;
  // f64 pixels are weighed by more bits of the fraction than fixed point is sure of.
  const Places places(coordinates,
                      src.arithmetic().has_slow_f64 && (rounds || real_for(type) == Float(32)));
  Gather kind;
  kind.side = method == Interpolation::nearest ? 1 : method == Interpolation::bilinear ? 2 : 4;
  kind.locate = [=](const Values& guides, bool huge) {
    const auto anywhere = [&](const Values& place) {
      const Extent& size = src.extent();
      return located({place[0], size.width, how.border, rounds, huge},
                     {place[1], size.height, how.border, rounds, huge}, method, type, blend);
    };
    return huge ? places.in_f64(guides, anywhere) : places.in_either(guides, anywhere);
  };
  kind.blend = [=](const Values& at, Values block, const Expr& border) {
    const auto flipped = [&](const Expr& value) {
      return flips && value.defined() ? i32(reinterpret(type, value)) ^ sign : value;
    };
    for (Expr& tap : block) tap = flipped(tap);
    const Expr value = blended(at, block, flipped(border), method, type, blend);
    return reinterpret(src.type(), flips ? value ^ u16(sign) : value);
  };
  const auto locate_inside = [=](const Values& guides) {
    return places.in_either(guides, [&](const Values& place) {
      return located_inside(SplitCoordinate::of(place[0], rounds),
                            SplitCoordinate::of(place[1], rounds), method, type, blend);
    });
  };
  const auto blend_inside = [any = kind.blend](const Values& at, const Values& block) {
    return any(at, block, {});
  };
  kind.interior = {locate_inside, blend_inside, takes_border_value(how.border),
                   coordinates.keep_lines};
  kind.border = how.border_value;
  kind.coefficients = places.coefficients();
  kind.stand_in = [border = how.border](const Expr& index, const Expr& extent) {
    return branch(extent >= 4, stand_in_nearby(border, index, extent),
                  stand_in(border, index, extent));
  };
  kind.stand_in_nearby = [border = how.border](const Expr& index, const Expr& extent) {
    return stand_in_nearby(border, index, extent);
  };
  kind.most_usual_side = SplitCoordinate::kMostUsualSide;
  return gather(src, coordinates.guides, kind);
}

}  // namespace sylvite::gen
