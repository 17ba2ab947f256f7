// The examples' made-up camera: its lens, and what follows the correction.
#pragma once

#include <sylvite/sylvite.h>

#include <array>
#include <vector>

// (x, y) pairs that undo a barrel distortion which pulls the corners in by an eighth.
inline std::vector<float> undistortion_map(int64_t width, int64_t height) {
  const double centre_x = static_cast<double>(width - 1) / 2;
  const double centre_y = static_cast<double>(height - 1) / 2;
  const double corner = centre_x * centre_x + centre_y * centre_y + 1;
  std::vector<float> pairs;
  for (int64_t row = 0; row < height; ++row) {
    for (int64_t column = 0; column < width; ++column) {
      const double x = static_cast<double>(column) - centre_x;
      const double y = static_cast<double>(row) - centre_y;
      const double shrink = 1 - (x * x + y * y) / corner / 8;
      pairs.push_back(static_cast<float>(centre_x + x * shrink));
      pairs.push_back(static_cast<float>(centre_y + y * shrink));
    }
  }
  return pairs;
}

// An unsharp mask: twice the picture, less its 3x3 binomial blur.
constexpr std::array<int16_t, 9> kSharpenTaps = {-1, -2, -1, -2, 28, -2, -1, -2, -1};
constexpr sylvite::ConvolveOptions kSharpenOptions{.scale = 16,
                                                   .rounding = sylvite::Rounding::nearest_even};

// What a YOLO detector takes.
constexpr int kDetectorSide = 640;
constexpr sylvite::PreprocessOptions kLetterbox{
    .fit = sylvite::Fit::letterbox, .pad_value = 114, .scale = 1 / 255.0};
