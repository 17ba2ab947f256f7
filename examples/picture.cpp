#include "picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

namespace sv = sylvite;

namespace {

sv::Status bad_file(const std::string& cause) {
  return {sv::StatusCode::invalid_argument, cause.c_str()};
}

uint8_t chart_value(int x, int y, int channel) {
  if (y < 480) return (7 - x / 240) >> channel & 1 ? 235 : 16;
  if (y < 660) return static_cast<uint8_t>(x * 255 / 1919);
  return (x / 60 + y / 60) % 2 == 0 ? 220 : 35;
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
  if (picture.type() != sv::Type::u8) {
    const double most = std::max(sv::min_max(picture).value().max, 1.0);
    std::vector<uint8_t> bytes(picture.width() * picture.height() * picture.channels());
    for (size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = static_cast<uint8_t>(static_cast<const uint16_t*>(picture.data())[i] * 255 / most);
    }
    return write_picture(sv::image(bytes.data(), {picture.width(), picture.height(), picture.channels()}), path);
  }
  const int written = stbi_write_png(path.c_str(), static_cast<int>(picture.width()), static_cast<int>(picture.height()),
                     static_cast<int>(picture.channels()), picture.data(), static_cast<int>(picture.row_bytes()));
  return written != 0 ? sv::Status() : bad_file("cannot write " + path + ": " + std::strerror(errno));
}

sv::Result<sv::Image> draw_test_chart() {
  auto chart = sv::Image::allocate(sv::Type::u8, {.width = 1920, .height = 1080, .channels = 3});
  if (!chart) return chart;
  auto* next = static_cast<uint8_t*>(chart.value().view().data());
  for (int y = 0; y < 1080; ++y) {
    for (int x = 0; x < 1920; ++x) {
      for (int channel = 0; channel < 3; ++channel) *next++ = chart_value(x, y, channel);
    }
  }
  return chart;
}
