// What remap and convolve find outside an image.
#pragma once

#include <array>
#include <cstddef>

namespace sylvite {

enum class Border {
  constant,    // vv|abcd|vv, with v the border value.
  replicate,   // aa|abcd|dd
  reflect101,  // cb|abcd|cb. Not for remap.
  undefined,   // An output that depends on the outside holds anything. Nothing outside is read.
};

// One number for all channels, or one for each. It is stored as the source's type: rounded half to
// even, and saturated.
class BorderValue {
 public:
  constexpr BorderValue(double all = 0) : values_{all, all, all, all}, count_(1) {}
  constexpr BorderValue(double a, double b) : values_{a, b}, count_(2) {}
  constexpr BorderValue(double a, double b, double c) : values_{a, b, c}, count_(3) {}
  constexpr BorderValue(double a, double b, double c, double d) : values_{a, b, c, d}, count_(4) {}

  // How many numbers were given.
  constexpr int size() const { return count_; }
  constexpr double operator[](int channel) const { return values_[static_cast<size_t>(channel)]; }

 private:
  std::array<double, 4> values_;
  int count_;
};

}  // namespace sylvite
