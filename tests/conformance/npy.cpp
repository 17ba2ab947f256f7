#include "conformance/npy.h"

#include <cstring>
#include <fstream>
#include <map>
#include <xtensor/xnpy.hpp>

namespace sylvite::test {

Array read_npy(const std::filesystem::path& path) {
  static const std::map<std::string, Type> kTypes = {
      {"|u1", Type::u8},  {"|i1", Type::s8},  {"<u2", Type::u16},
      {"<i2", Type::s16}, {"<u4", Type::u32}, {"<i4", Type::s32},
      {"<f4", Type::f32}, {"<f8", Type::f64}, {"<f2", Type::f16}};
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot open " + path.string());
  auto file = xt::detail::load_npy_file(stream);
  const auto& extents = file.m_shape;
  if (!stream || file.m_fortran_order || extents.empty() || extents.size() > 5 ||
      kTypes.count(file.m_typestring) == 0) {
    throw std::runtime_error(path.string() +
                             " is not a whole little-endian image or tensor in C order");
  }
  const auto extent = [&](size_t axis) { return static_cast<int64_t>(extents[axis]); };
  Shape shape{extent(0), 1};
  if (extents.size() > 1)
    shape = {extent(1), extent(0), extents.size() == 3 ? static_cast<int>(extent(2)) : 1};
  for (size_t axis = 2; extents.size() > 3 && axis < extents.size(); ++axis) {
    shape = {extent(axis), shape.height * shape.width};
  }
  Pixels pixels(kTypes.at(file.m_typestring), shape);
  if (pixels.size() > 0) std::memcpy(pixels.view().data(), file.ptr(), pixels.bytes().size());
  return {extents, pixels};
}

}  // namespace sylvite::test
