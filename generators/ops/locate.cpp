#include "generators/ops/locate.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"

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

  Expr nearest() const {
    const Expr clamped = clamped_to(last_inside());
    // The last place of the sum is 1, so it rounds, ties to even.
    const Expr shift =
        select(sampling_.rounds_down, real(0), real(sampling_.huge ? 0x1p52 : 0x1p23));
    using Internal::Call;
    return i32(strict(strict(clamped, Call::strict_add, shift), Call::strict_sub, shift));
  }

  // Zero unless the nearest pixel is outside. By bits, since the least subnormal rounds down to -1,
  // even where it is flushed to zero, and since conditions are slow to combine on x86.
  Expr nearest_excess() const {
    const Expr bits = bits_of(coordinate_);
    const Expr least = select(sampling_.replicate, u32(kInfinityBits), sampling_.rounds_down,
                              u32(0), u32(bits_of(0.5F))) |
                       u32(INT32_MIN);
    if (sampling_.huge) {
      const Expr is_past = !sampling_.replicate && bits_of(real_) > bits_of(last_inside());
      return i32(u32(bits) > least || bits > kInfinityBits || is_past || is_empty());
    }
    const Expr most = select(sampling_.replicate, kInfinityBits, bits_of(last_inside()));
    return min(i32(min(u32(bits), least)), most) ^ bits;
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

  Expr real(double value) const { return Internal::make_const(real_.type(), value); }

  // The greatest coordinate that rounds to the last pixel.
  Expr last_inside() const {
    const Expr edge =
        cast(real_.type(), last(1)) + select(sampling_.rounds_down, real(1), real(0.5));
    const Expr is_beyond = sampling_.rounds_down || last(1) % 2 == 1;
    return reinterpret(real_.type(), bits_of(edge) - cast(bits_of(edge).type(), is_beyond));
  }

  const Sampling& sampling_;
  Expr coordinate_;
  Expr real_;
  Expr extent_;
};

Expr stored_position(Type type, const Expr& position) {
  return type == UInt(8) ? i16(i32(position * (1 << kPositionBits))) : position;
}

}  // namespace

std::vector<Type> Sampling::field_types() const {
  if (!bilinear) return {Int(32)};
  const Type position = type == UInt(8) ? Int(16) : Float(32);
  return {Int(32), position, position};
}

Located locate(const Sampling& sampling, const Expr& x, const Expr& y) {
  const Axis across(sampling, x, sampling.width);
  const Axis down(sampling, y, sampling.height);
  if (!sampling.bilinear) {
    return {across.nearest(), down.nearest(),
            (across.nearest_excess() | down.nearest_excess()) != 0};
  }
  return {across.block(),
          down.block(),
          {},
          stored_position(sampling.type, across.position()),
          stored_position(sampling.type, down.position())};
}

Located locate_inside(const Sampling& sampling, const Expr& x, const Expr& y) {
  const auto split = [&](const Expr& coordinate) {
    const Expr near = reinterpret<float>(clamp(bits_of(coordinate), 0, bits_of(0x1p22F)));
    return std::pair{i32(near) | bits_of(coordinate) >> 31,
                     stored_position(sampling.type, strict_float(near - f32(i32(near))))};
  };
  const auto [column, across] = split(x);
  const auto [row, down] = split(y);
  return {column, row, {}, across, down};
}

Expr is_beyond_block(const Expr& position) {
  const int one = position.type().is_float() ? 1 : 1 << kPositionBits;
  return position <= -one || position >= 2 * one;
}

std::vector<Expr> packed(const Sampling& sampling, const Located& at, const Expr& pixel_step,
                         const Expr& row_step) {
  const Expr offset = sampling.huge ? i32(u32(at.x) * u32(pixel_step) + u32(at.y) * u32(row_step))
                                    : at.x * pixel_step + at.y * row_step;
  if (sampling.bilinear) return {offset, at.across, at.down};
  return {select(at.is_outside, kOutside, offset)};
}

Located unpacked(const Sampling& sampling, const std::vector<Expr>& fields) {
  const Expr is_outside = fields[0] == kOutside;
  const Expr offset = u32(sampling.bilinear ? fields[0] : select(is_outside, 0, fields[0]));
  const Expr y = Divisor(max(sampling.width, 1)).quotient(offset);
  const Expr x = offset - y * u32(sampling.width);
  if (sampling.bilinear) return {i32(x), i32(y), {}, fields[1], fields[2]};
  return {i32(x), i32(y), is_outside};
}

}  // namespace sylvite::gen
