#include "conformance/npy.h"

#include <cstring>
#include <fstream>
#include <map>
#include <xtensor/xnpy.hpp>

namespace sylvite::test {

Pixels read_npy_image(const std::filesystem::path& path) {
  static const std::map<std::string, Type> kTypes = {
      {"|u1", Type::u8},  {"|i1", Type::s8},  {"<u2", Type::u16}, {"<i2", Type::s16},
      {"<u4", Type::u32}, {"<i4", Type::s32}, {"<f4", Type::f32}, {"<f8", Type::f64}};
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot open " + path.string());
  auto file = xt::detail::load_npy_file(stream);
  const auto& extents = file.m_shape;
  if (!stream || file.m_fortran_order || extents.size() < 2 || extents.size() > 3 ||
      kTypes.count(file.m_typestring) == 0) {
    throw std::runtime_error(path.string() + " is not a whole little-endian image in C order");
  }
  Pixels pixels(kTypes.at(file.m_typestring),
                {static_cast<int64_t>(extents[1]), static_cast<int64_t>(extents[0]),
                 extents.size() == 3 ? static_cast<int>(extents[2]) : 1});
  if (pixels.size() > 0) std::memcpy(pixels.view().data(), file.ptr(), pixels.bytes().size());
  return pixels;
}

}  // namespace sylvite::test
