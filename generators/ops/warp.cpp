#include "generators/ops/warp.h"

#include "generators/ops/blend.h"
#include "generators/ops/locate.h"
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

// The forms of coordinates. All give the same results, and only a GPU has more than f64.
class Places {
 public:
  using Use = std::function<Values(const Values& place)>;

  // Results depend on so many `bits` after the point.
  Places(Coordinates coordinates, const Arithmetic& arithmetic, int bits)
      : all_(std::move(coordinates)), bits_(bits), coefficients_(all_.coefficients) {
    if (!arithmetic.has_slow_f64 || bits > 24) all_.fixed.reset();
    if (!arithmetic.has_slow_f64 || bits > kPositionBits) all_.estimate.reset();
    if (all_.fixed) fixed_ = added(all_.fixed->serves, all_.fixed->coefficients);
    if (all_.estimate) {
      estimate_ = added(all_.estimate->serves && arithmetic.card_has_slow_f64(),
                        all_.estimate->coefficients);
    }
  }

  const Values& coefficients() const { return coefficients_; }

  // `operands` are the guides, and then coefficients().
  Values in_f64(const Values& operands, const Use& use) const {
    return use(all_.formula(operands));
  }

  // Where an estimate is not sure, `if_unsure` is given its results, and those in f64.
  using Unsure = std::function<Values(const Expr& is_sure, Values estimated, const Values& in_f64)>;
  Values in_any(const Values& operands, const Use& use, const Unsure& if_unsure) const {
    Values results = in_f64(operands, use);
    if (all_.estimate) {
      const Values place = all_.estimate->formula(operands_from(operands, estimate_), bits_);
      results = either(operands[estimate_], if_unsure(place[2], use(place), results), results);
    }
    if (!all_.fixed) return results;
    return either(operands[fixed_], use(all_.fixed->formula(operands_from(operands, fixed_))),
                  results);
  }

  static Values either(const Expr& condition, Values chosen, const Values& otherwise) {
    for (size_t i = 0; i < chosen.size(); ++i)
      chosen[i] = branch(condition, chosen[i], otherwise[i]);
    return chosen;
  }

 private:
  // Returns the operand that says whether the form serves. Its coefficients follow that.
  size_t added(const Expr& serves, const Values& coefficients) {
    const size_t index = all_.guides.size() + coefficients_.size();
    coefficients_.push_back(serves);
    coefficients_.insert(coefficients_.end(), coefficients.begin(), coefficients.end());
    return index;
  }

  Values operands_from(Values operands, size_t form) const {
    operands.erase(operands.begin() + static_cast<ptrdiff_t>(all_.guides.size()),
                   operands.begin() + static_cast<ptrdiff_t>(form + 1));
    return operands;
  }

  Coordinates all_;
  int bits_;
  Values coefficients_;
  size_t fixed_ = 0, estimate_ = 0;
};

// A block that hangs over the edge is located again, by the general formula.
Values over_edge_if_unsure(const Expr& is_sure, Values located, const Values&) {
  for (const int axis : {0, 1}) located[axis] = select(is_sure, located[axis], -1);
  return located;
}

int bits_that_matter(Interpolation method, Type type) {
  if (method == Interpolation::nearest) return 1;
  if (method == Interpolation::bilinear && type == UInt(8)) return kPositionBits;
  return type == Float(64) ? 32 : 24;
}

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
  const Places places(coordinates, src.arithmetic(), bits_that_matter(method, type));
  Gather kind;
  kind.side = method == Interpolation::nearest ? 1 : method == Interpolation::bilinear ? 2 : 4;
  kind.locate = [=](const Values& guides, bool huge) {
    const auto anywhere = [&](const Values& place) {
      const Extent& size = src.extent();
      return located({place[0], size.width, how.border, rounds, huge},
                     {place[1], size.height, how.border, rounds, huge}, method, type, blend);
    };
    return huge ? places.in_f64(guides, anywhere) : places.in_any(guides, anywhere, Places::either);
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
    const auto inside = [&](const Values& place) {
      return located_inside(SplitCoordinate::of(place[0], rounds),
                            SplitCoordinate::of(place[1], rounds), method, type, blend);
    };
    return places.in_any(guides, inside, over_edge_if_unsure);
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
