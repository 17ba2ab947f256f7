#include "generators/ops/warp_axis.h"

#include "generators/ops/blend.h"
#include "generators/ops/locate.h"
#include "generators/pipeline/stand_in.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kMargin = 4;  // No window reaches the image from this far outside.

constexpr int kMostUsualSide = SplitCoordinate::kMostUsualSide;
constexpr int kZero = 0x41380000;
constexpr int64_t kFixedHalf = int64_t{1} << (kFixedBits - 1);

// The sum's last place is 2^-32, so its high word counts pixels, from kZero.
Expr shifted_bits(const Expr& x, bool rounds) {
  return reinterpret<uint64_t>(strict_float(x + Expr(0x1.8p20 + (rounds ? 0.5 : 0))));
}

Expr is_inside(const Expr& coordinate, const Expr& extent, bool rounds) {
  return u32(SplitCoordinate::of(coordinate, rounds).whole) <
         u32(clamp(extent - (rounds ? 0 : 1), 0, kMostUsualSide));
}

// As folded(), all of whose steps are exact for such a coordinate.
Expr fixed_folded(const Expr& coordinate, const Expr& extent, const Expr& border, bool rounds) {
  const Expr x = rounds ? (coordinate + Expr(kFixedHalf)) & Expr(-2 * kFixedHalf) : coordinate;
  const Expr wraps = is_border(border, Border::wrap), repeats = is_border(border, Border::reflect);
  const Expr shift = select(wraps || repeats, Expr(kFixedHalf), i64(0));
  const Expr period = max(select(wraps, extent, 2 * (extent - 1 + i32(repeats))), 1);
  const Expr whole = i32((x + shift) >> kFixedBits);
  const Expr phase = x + shift - (i64(whole - whole % period) << kFixedBits);
  const Expr inside = select(wraps, phase, min(phase, (i64(period) << kFixedBits) - phase));
  return select(is_inside(coordinate, extent, rounds), coordinate, inside - shift);
}

// Brings a coordinate to within half a pixel of an image that repeats. One that is too large for
// that becomes NaN, and one that is inside keeps its bits.
Expr folded(const Expr& coordinate, const Expr& extent, const Expr& border, bool rounds) {
  if (coordinate.type().is_int()) return fixed_folded(coordinate, extent, border, rounds);
  Expr x = coordinate;
  const Expr is_far = magnitude_bits(x) > magnitude_bits(Expr(0x1p40));
  if (rounds) x = rounded(x) + select(x - rounded(x) == Expr(0.5), f64(1), f64(0));
  const Expr size = f64(extent), wraps = is_border(border, Border::wrap);
  const Expr shift =
      select(wraps, (1 - size) / 2, is_border(border, Border::reflect), Expr(0.5), 0);
  const Expr period = max(select(wraps, size, 2 * (size - 1) + 4 * shift), 1);
  const Expr phase = x + shift - period * rounded((x + shift) * (1 / period));
  const Expr inside = strict_float(select(wraps, phase, absolute(phase)) - shift);
  return reinterpret<double>(select(is_inside(coordinate, extent, rounds), bits_of(coordinate),
                                    is_far, Expr(int64_t{0x7ff8} << 48), bits_of(inside)));
}

}  // namespace

SplitCoordinate SplitCoordinate::of(const Expr& coordinate, bool rounds) {
  if (coordinate.type().is_int()) {
    // An f64 rounds a tie to even, but only a tie that it rounds up reaches the first 24 bits.
    const Expr sum = coordinate + Expr((rounds ? kFixedHalf : 0) + (kFixedHalf >> 32));
    return {i32(sum >> kFixedBits), u32(sum >> (kFixedBits - 32))};
  }
  const Expr sum = shifted_bits(coordinate, rounds);
  return {i32(u32(sum >> 32) - kZero), u32(sum)};
}

Expr SplitCoordinate::real_fraction(Type type) const {
  if (type == Float(64)) return f64(fraction) * Expr(0x1p-32);
  return f32(i32(fraction >> 8)) * 0x1p-24F;
}

Expr SplitCoordinate::position(Type type) const {
  return type == UInt(8) ? i32(fraction >> (32 - kPositionBits)) : real_fraction(type);
}

WarpAxis::WarpAxis(const Expr& coordinate, const Expr& extent, const Expr& border, bool rounds,
                   bool huge)
    : extent_(extent), border_(border) {
  const Expr repeats = !takes_border_value(border) && !is_border(border, Border::replicate);
  const Expr x = branch(repeats, folded(coordinate, extent, border, rounds), coordinate);
  if (x.type().is_int()) {
    at_ = SplitCoordinate::of(x, rounds);
    at_.whole = clamp(at_.whole, -kMargin, extent + kMargin);
    is_nan_ = Internal::const_false();
    return;
  }
  const double half = rounds ? 0.5 : 0;
  const Expr sum = shifted_bits(x, rounds);
  const Expr high = reinterpret<int>(u32(sum >> 32));
  const Expr last = huge ? min(extent, kMostUsualSide) : extent;
  // Unsigned, or Halide would subtract first, and overflow.
  at_.whole = i32(u32(clamp(high, kZero - kMargin, kZero + last + kMargin)) - kZero);
  at_.fraction = u32(sum);
  is_nan_ = (high & INT32_MAX) > 0x7ff00000;
  if (!huge) return;
  const Expr most = min(f64(extent) + kMargin, Expr(double{INT32_MAX}));
  const Expr near = clamp(select(is_nan_, f64(0), x) + Expr(half), -kMargin, most);
  const Expr below = rounded(near) - select(rounded(near) > near, f64(1), f64(0));
  const Expr is_usual = extent <= kMostUsualSide;
  at_.whole = branch(is_usual, at_.whole, i32(strict_float(below)));
  at_.fraction =
      branch(is_usual, at_.fraction, u32(i64(strict_float((near - below) * Expr(0x1p32)))));
}

Expr WarpAxis::misses(int reach) const {
  const Expr last = u32(extent_) - 1 + reach + reach / 2;
  return is_nan_ ||
         u32(at_.whole) + reach > select(takes_border_value(border_), last, UInt(32).max());
}

Expr WarpAxis::nearest() const {
  return max(min(at_.whole, extent_ - 1), 0);
}

// Only a wrapped pair hangs over the edge. Any other is moved inside, and weighed to suit.
Expr WarpAxis::pair() const {
  const Expr overhang = i32(is_border(border_, Border::wrap));
  return max(min(at_.whole, extent_ - 2 + overhang), -overhang);
}

Expr WarpAxis::position(Type type) const {
  const Expr whole = clamp(at_.whole - pair(), -2, 2), fades = i32(takes_border_value(border_));
  if (type != UInt(8)) {
    const auto real = [&](const Expr& number) { return cast(real_for(type), number); };
    const Expr position =
        strict_float(clamp(real(whole) + fraction(type), real(-fades), real(1 + fades)));
    return select(is_nan_, real(-1), position);
  }
  constexpr int kOne = 1 << kPositionBits;
  const Expr position = whole * kOne + at_.position(type);
  return i16(select(is_nan_, -kOne, clamp(position, -fades * kOne, (1 + fades) * kOne)));
}

}  // namespace sylvite::gen
