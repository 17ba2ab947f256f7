// Test data: dense pixels in host memory, of any element type.
#pragma once

#include <sylvite/sylvite.h>

#include <cstdint>
#include <functional>
#include <random>
#include <stdexcept>
#include <vector>

namespace sylvite::test {

inline const std::vector<Type> kSevenTypes = {Type::u8,  Type::s8,  Type::u16, Type::s16,
                                              Type::s32, Type::f32, Type::f64};

inline bool is_float(Type type) {
  return type == Type::f16 || type == Type::f32 || type == Type::f64;
}

// The least and greatest finite values.
double lowest(Type type);
double highest(Type type);

struct Shape {
  int64_t width = 0;
  int64_t height = 0;
  int channels = 1;
};

class Pixels {
 public:
  Pixels() = default;
  // All zero.
  Pixels(Type type, Shape shape)
      : type_(type),
        shape_(shape),
        bytes_(shape.width * shape.height * shape.channels * size_of(type)) {}

  // `value` is given each element's row-major index.
  static Pixels from(Type type, Shape shape, const std::function<double(int64_t)>& value);
  static Pixels filled(Type type, Shape shape, double value);
  static Pixels row_of(Type type, const std::vector<double>& values);
  // Over an integer type's whole range, or +-1000, with some zeros.
  static Pixels random(Type type, Shape shape, std::mt19937& generator);

  Type type() const { return type_; }
  Shape shape() const { return shape_; }
  int64_t size() const { return static_cast<int64_t>(bytes_.size()) / size_of(type_); }
  const std::vector<uint8_t>& bytes() const { return bytes_; }

  double operator[](int64_t index) const;
  double at(int64_t x, int64_t y, int channel = 0) const {
    return (*this)[(y * shape_.width + x) * shape_.channels + channel];
  }
  // All of them, converted once, for a reference that reads each many times.
  std::vector<double> values() const;
  void set(int64_t index, double value);

  ImageView view() const { return image(bytes_.data(), type_, layout()); }
  MutableImageView view() { return image(bytes_.data(), type_, layout()); }

 private:
  ImageLayout layout() const { return {shape_.width, shape_.height, shape_.channels}; }

  Type type_ = Type::u8;
  Shape shape_;
  std::vector<uint8_t> bytes_;
};

}  // namespace sylvite::test
