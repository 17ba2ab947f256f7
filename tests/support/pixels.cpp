#include "support/pixels.h"

#include <cstring>
#include <limits>

namespace sylvite::test {
namespace {

#ifdef __aarch64__
using Half = __fp16;
#else
using Half = _Float16;
#endif
constexpr double kHighestHalf = 65504;

// Calls `visit` with a zero of the C++ type that holds `type`.
template <class Visit>
auto with_type(Type type, Visit visit) {
  switch (type) {
    case Type::u8: return visit(uint8_t{});
    case Type::s8: return visit(int8_t{});
    case Type::u16: return visit(uint16_t{});
    case Type::s16: return visit(int16_t{});
    case Type::u32: return visit(uint32_t{});
    case Type::s32: return visit(int32_t{});
    case Type::f16: return visit(Half{});
    case Type::f32: return visit(float{});
    case Type::f64: return visit(double{});
    default: throw std::invalid_argument("no C++ type holds this element type");
  }
}

}  // namespace

double lowest(Type type) {
  if (type == Type::f16) return -kHighestHalf;
  return with_type(
      type, [](auto zero) -> double { return std::numeric_limits<decltype(zero)>::lowest(); });
}

double highest(Type type) {
  if (type == Type::f16) return kHighestHalf;
  return with_type(type,
                   [](auto zero) -> double { return std::numeric_limits<decltype(zero)>::max(); });
}

Pixels Pixels::from(Type type, Shape shape, const std::function<double(int64_t)>& value) {
  Pixels pixels(type, shape);
  for (int64_t i = 0, size = pixels.size(); i < size; ++i) pixels.set(i, value(i));
  return pixels;
}

Pixels Pixels::filled(Type type, Shape shape, double value) {
  return from(type, shape, [&](int64_t) { return value; });
}

Pixels Pixels::row_of(Type type, const std::vector<double>& values) {
  return from(type, {static_cast<int64_t>(values.size()), 1}, [&](int64_t i) { return values[i]; });
}

Pixels Pixels::random(Type type, Shape shape, std::mt19937& generator) {
  const double least = is_float(type) ? -1000 : lowest(type);
  const double span = is_float(type) ? 2000 : highest(type) - least + 1;
  return from(type, shape, [&](int64_t) {
    const auto bits = static_cast<uint32_t>(generator());
    if (bits % 11 == 0) return 0.0;
    const double offset = span * bits / 4294967296.0;
    return least + (is_float(type) ? offset : static_cast<double>(static_cast<int64_t>(offset)));
  });
}

double Pixels::operator[](int64_t index) const {
  return with_type(type_, [&](auto value) -> double {
    std::memcpy(&value, &bytes_[index * sizeof value], sizeof value);
    return value;
  });
}

std::vector<double> Pixels::values() const {
  std::vector<double> all(size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = (*this)[static_cast<int64_t>(i)];
  return all;
}

void Pixels::set(int64_t index, double value) {
  with_type(type_, [&](auto zero) {
    const auto element = static_cast<decltype(zero)>(value);
    std::memcpy(&bytes_[index * sizeof element], &element, sizeof element);
  });
}

}  // namespace sylvite::test
