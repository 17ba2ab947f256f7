#pragma once

#include <array>
#include <cstddef>

namespace sylvite {

// One number for all channels, or one for each.
class Numbers {
 public:
  constexpr Numbers(double all = 0) : values_{all, all, all, all}, count_(1) {}
  constexpr Numbers(double a, double b) : values_{a, b}, count_(2) {}
  constexpr Numbers(double a, double b, double c) : values_{a, b, c}, count_(3) {}
  constexpr Numbers(double a, double b, double c, double d) : values_{a, b, c, d}, count_(4) {}

  // How many numbers were given.
  constexpr int size() const { return count_; }
  constexpr double operator[](int channel) const { return values_[static_cast<size_t>(channel)]; }

 private:
  std::array<double, 4> values_;
  int count_;
};

}  // namespace sylvite
