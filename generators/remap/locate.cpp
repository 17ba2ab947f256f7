#include "generators/remap/locate.h"

#include "generators/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f32;
using ConciseCasts::i16;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kInfinityBits = 0x7f800000;

class Axis {
 public:
  Axis(const Sampling& sampling, const Expr& coordinate, const Expr& extent)
      : sampling_(sampling),
        coordinate_(coordinate),
        real_(cast(Float(sampling.huge ? 64 : 32), coordinate)),
        extent_(extent) {}

  Expr nearest() const { return min(rounded(), last(1)); }

  Expr nearest_is_outside() const {
    // By its bits, since the least subnormal rounds down to -1, even where it is flushed to zero.
    const Expr least = select(sampling_.replicate, u32(kInfinityBits), sampling_.rounds_down,
                              u32(0), u32(bits_of(0.5F))) |
                       u32(INT32_MIN);
    return u32(bits_of(coordinate_)) > least || bits_of(coordinate_) > kInfinityBits ||
           rounded() > select(sampling_.replicate, INT32_MAX, extent_ - 1) || is_empty();
  }

  Expr block() const { return i32(clamped_to(last(2))); }

  Expr position() const {
    const Expr least = select(sampling_.replicate, 0.0F, -1.0F);
    const Expr most = select(sampling_.replicate, f32(min(last(1), 1)), 2.0F);
    const Expr start = cast(real_.type(), block());
    const Expr position = strict_float(clamp(f32(real_ - start), least, most));
    const Expr is_nan = (bits_of(coordinate_) & INT32_MAX) > kInfinityBits;
    return select(is_nan || is_empty(), -1.0F, position);
  }

 private:
  Expr last(int count) const { return max(extent_ - count, 0); }
  Expr is_empty() const { return sampling_.huge ? extent_ == 0 : Internal::const_false(); }

  // As integers, which order as the floats do, and leave a NaN no way through.
  Expr clamped_to(const Expr& most) const {
    const Expr bits = clamp(bits_of(real_), 0, bits_of(cast(real_.type(), most)));
    return reinterpret(real_.type(), bits);
  }

  Expr rounded() const {
    const Expr clamped = clamped_to(extent_);
    return select(sampling_.rounds_down, i32(clamped), nearest_integer(clamped));
  }

  const Sampling& sampling_;
  Expr coordinate_;
  Expr real_;
  Expr extent_;
};

}  // namespace

std::vector<Type> Sampling::field_types() const {
  if (!bilinear) return {Int(32)};
  const Type position = type == UInt(8) ? Int(16) : Float(32);
  return {Int(32), position, position};
}

std::vector<Expr> locate(const Sampling& sampling, const Expr& x, const Expr& y) {
  const Axis across(sampling, x, sampling.width);
  const Axis down(sampling, y, sampling.height);
  const auto offset = [&](const Expr& column, const Expr& row) {
    if (!sampling.huge) return column * sampling.pixel_step + row * sampling.row_step;
    return i32(u32(column) * u32(sampling.pixel_step) + u32(row) * u32(sampling.row_step));
  };
  if (!sampling.bilinear) {
    return {select(across.nearest_is_outside() || down.nearest_is_outside(), kOutside,
                   offset(across.nearest(), down.nearest()))};
  }
  const auto stored = [&](const Expr& position) {
    return sampling.type == UInt(8) ? i16(i32(position * (1 << kPositionBits))) : position;
  };
  return {offset(across.block(), down.block()), stored(across.position()), stored(down.position())};
}

}  // namespace sylvite::gen
