// Bilinear arithmetic: four taps are blended, and the result is blended with the border value as
// far as the sample hangs over the edge. So no border needs a branch.
#pragma once

#include <Halide.h>

#include <array>

namespace sylvite::gen {

// What values of this type are blended in, unless that is fixed point.
inline Halide::Type real_for(Halide::Type type) {
  return Halide::Float(std::max(type.bits(), 32));
}

struct BlendWeights {
  Halide::Expr across, down, coverage;
};

class Blend {
 public:
  // Whether a 16-bit result may differ between devices, which then fuse products with their sums.
  enum class Bits { fastest, portable };

  // `register_bits` is the narrowest arithmetic that pays. No result depends on it.
  Blend(Halide::Type type, int register_bits, Bits bits = Bits::fastest)
      : type_(type), fixed_(Halide::Int(std::max(register_bits, 16))), bits_(bits) {}

  // From locate()'s positions. `x_limit` and `y_limit` are 1, or 0 along an extent of 1.
  BlendWeights weights(const Halide::Expr& x, const Halide::Expr& y, const Halide::Expr& x_limit,
                       const Halide::Expr& y_limit) const;
  // One of those, for a position from 0 to 1.
  Halide::Expr weight(const Halide::Expr& position) const;
  // `taps` are in row-major order.
  Halide::Expr sample(const std::array<Halide::Expr, 4>& taps, const Halide::Expr& border,
                      const BlendWeights& weights) const;
  // The same, of a sample that does not hang over the edge.
  Halide::Expr sample(const std::array<Halide::Expr, 4>& taps, const Halide::Expr& across,
                      const Halide::Expr& down) const;

 private:
  bool is_fixed_point() const { return type_ == Halide::UInt(8); }
  Halide::Expr product(const Halide::Expr& a, const Halide::Expr& b) const;
  Halide::Expr widened(const Halide::Expr& value) const;
  Halide::Expr mix(const Halide::Expr& a, const Halide::Expr& b, const Halide::Expr& weight) const;
  Halide::Expr among(const std::array<Halide::Expr, 4>& taps, const Halide::Expr& across,
                     const Halide::Expr& down) const;
  Halide::Expr narrowed(const Halide::Expr& value) const;

  Halide::Type type_;
  Halide::Type fixed_;
  Bits bits_;
};

// A float's blend at locate()'s positions in a third of the operations, or else `careful`, which is
// worked out only where a sample touches an edge or is not finite.
Halide::Expr plain_blend_or(const std::array<Halide::Expr, 4>& taps, const Halide::Expr& x,
                            const Halide::Expr& y, const Halide::Expr& careful);

}  // namespace sylvite::gen
