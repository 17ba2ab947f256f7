// The pipelines of filters as the library's own calls, which their tests and benchmarks compare
// them with. Each takes the images between its calls from `new_image`, and then may be run many
// times.
#pragma once

#include <sylvite/sylvite.h>

#include <functional>
#include <vector>

namespace sylvite::test {

using Calls = std::vector<std::function<Status(const Context&)>>;
using NewImage = std::function<MutableImageView(Type, int channels)>;

inline Calls unfused_defects(const ImageView& frame, const ImageView& golden, double level,
                             const MutableImageView& marks, const MutableImageView& area,
                             const NewImage& new_image) {
  const MutableImageView error = new_image(Type::u16, 1), differs = new_image(Type::u8, 1);
  return {
      [=](auto& context) { return gaussian_blur(frame, error, {5}, context); },
      [=](auto& context) { return abs_diff(error, golden, error, context); },
      [=](auto& context) { return compare(error, level, differs, {Comparison::greater}, context); },
      [=](auto& context) { return erode(differs, marks, {3}, context); },
      [=](auto& context) { return count_non_zero_into(marks, area, {}, context); }};
}

inline Calls unfused_edges(const ImageView& frame, const MutableImageView& strength,
                           const NewImage& new_image) {
  const MutableImageView gray = new_image(Type::u8, 1), smooth = new_image(Type::u8, 1),
                         x = new_image(Type::s16, 1), y = new_image(Type::s16, 1);
  return {[=](auto& context) { return to_gray(frame, gray, {}, context); },
          [=](auto& context) { return gaussian_blur(gray, smooth, {5}, context); },
          [=](auto& context) { return sobel(smooth, x, {1, 0}, context); },
          [=](auto& context) { return sobel(smooth, y, {0, 1}, context); },
          [=](auto& context) { return magnitude(x, y, strength, {Norm::l1}, context); }};
}

inline Calls unfused_unsharp(const ImageView& frame, const MutableImageView& sharp) {
  return {[=](auto& context) { return gaussian_blur(frame, sharp, {7}, context); },
          [=](auto& context) { return add_weighted(frame, sharp, sharp, {1.5, -0.5}, context); }};
}

inline Calls unfused_harris(const ImageView& gray, const MutableImageView& response,
                            const NewImage& new_image) {
  const MutableImageView whole = new_image(Type::s16, 1), x = new_image(Type::f32, 1),
                         y = new_image(Type::f32, 1);
  const MutableImageView xx = new_image(Type::f32, 1), xy = new_image(Type::f32, 1),
                         yy = new_image(Type::f32, 1);
  Calls calls;
  const auto slope = [&](int dx, const MutableImageView& to) {
    calls.emplace_back([=](auto& context) { return sobel(gray, whole, {dx, 1 - dx}, context); });
    calls.emplace_back(
        [=](auto& context) { return convert(whole, to, {1.0 / (4 * 255)}, context); });
  };
  const auto product = [&](const ImageView& a, const ImageView& b, const MutableImageView& to,
                           double scale = 1) {
    calls.emplace_back([=](auto& context) { return multiply(a, b, to, {scale}, context); });
  };
  const auto mean_product = [&](const ImageView& a, const ImageView& b,
                                const MutableImageView& to) {
    product(a, b, response);
    calls.emplace_back([=](auto& context) { return box_blur(response, to, {3}, context); });
  };
  slope(1, x);
  slope(0, y);
  mean_product(x, x, xx);
  mean_product(x, y, xy);
  mean_product(y, y, yy);
  product(xx, yy, response);
  product(xy, xy, xy);
  calls.emplace_back([=](auto& context) { return subtract(response, xy, response, context); });
  calls.emplace_back([=](auto& context) { return add(xx, yy, xx, context); });
  product(xx, xx, xx, 0.04);
  calls.emplace_back([=](auto& context) { return subtract(response, xx, response, context); });
  return calls;
}

}  // namespace sylvite::test
