// Develops a camera's raw mosaic with an op that the library does not have, and balances its white.
// pipelines/demosaic.cpp defines the op, and pipelines.cmake builds it.
#include <sylvite/custom/demosaic.h>
#include <sylvite/sylvite.h>

#include <cstdio>
#include <vector>

namespace sv = sylvite;

namespace {

constexpr int kWidth = 1920, kHeight = 1080;

// A grey wall in a green light, through an RGGB filter.
std::vector<uint8_t> expose() {
  constexpr uint8_t kLevels[2][2] = {{80, 120}, {120, 60}};
  std::vector<uint8_t> mosaic;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) mosaic.push_back(kLevels[y % 2][x % 2]);
  }
  return mosaic;
}

sv::Status develop(const sv::ImageView& raw, const sv::MutableImageView& rgb) {
  if (sv::Status status = sv::custom::demosaic(raw, rgb); !status) return status;
  const sv::PerChannel light = *sv::sum(rgb);
  const double red = light[1] / light[0], blue = light[1] / light[2];
  std::printf("white balance: red %.3f, blue %.3f\n", red, blue);
  return sv::multiply(rgb, {red, 1, blue}, rgb);
}

}  // namespace

int main() {
  const std::vector<uint8_t> mosaic = expose();
  sv::Image rgb = *sv::Image::allocate(sv::Type::u8, {kWidth, kHeight, 3});
  if (const sv::Status status = develop(sv::image(mosaic.data(), {kWidth, kHeight}), rgb);
      !status) {
    std::fprintf(stderr, "%s\n", status.message());
    return 1;
  }
  const sv::PerChannel mean = sv::mean_std_dev(rgb)->mean;
  std::printf("the corrected means are %g, %g and %g\n", mean[0], mean[1], mean[2]);
}
