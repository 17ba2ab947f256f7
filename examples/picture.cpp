#include "picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace sv = sylvite;

namespace {

sv::Status bad_file(const std::string& cause) {
  return {sv::StatusCode::invalid_argument, cause.c_str()};
}

}  // namespace

sv::Result<sv::Image> read_picture(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return bad_file(std::strerror(errno));
  const bool deep = stbi_is_16_bit_from_file(file.get()) != 0;
  int width = 0;
  int height = 0;
  int channels = 0;
  const std::unique_ptr<void, void (*)(void*)> pixels(
      deep ? static_cast<void*>(stbi_load_from_file_16(file.get(), &width, &height, &channels, 0))
           : stbi_load_from_file(file.get(), &width, &height, &channels, 0),
      stbi_image_free);
  if (std::ferror(file.get()) != 0) return bad_file(std::strerror(errno));
  if (!pixels) return bad_file("it is not a whole PNG or JPEG file");

  const auto decoded =
      sv::image(pixels.get(), deep ? sv::Type::u16 : sv::Type::u8, {width, height, channels});
  auto picture = sv::Image::allocate(decoded.type(), decoded.layout());
  if (!picture) return picture;
  if (auto status = sv::copy(decoded, picture.value().view()); !status) return status;
  return picture;
}

sv::Status write_picture(const sv::ImageView& picture, const std::string& path) {
  const int written = stbi_write_png(
      path.c_str(), static_cast<int>(picture.width()), static_cast<int>(picture.height()),
      static_cast<int>(picture.channels()), picture.data(), static_cast<int>(picture.row_bytes()));
  return written != 0 ? sv::Status()
                      : bad_file("cannot write " + path + ": " + std::strerror(errno));
}
