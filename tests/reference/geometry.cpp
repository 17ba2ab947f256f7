#include "reference/geometry.h"

#include "reference/remap.h"

namespace sylvite::test::reference {
namespace {

double dot(const MatrixRow& a, const MatrixRow& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

MatrixRow cross(const MatrixRow& a, const MatrixRow& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

PerspectiveMatrix inverse_of(const PerspectiveMatrix& matrix) {
  const auto& [x, y, w] = matrix.rows;
  const std::array columns = {cross(y, w), cross(w, x), cross(x, y)};
  PerspectiveMatrix inverse = matrix;
  for (int i = 0; i < 9; ++i)
    inverse.rows[i / 3][i % 3] = columns[i % 3][i / 3] / dot(x, columns[0]);
  return inverse;
}

// As a share of w itself.
double error_of_w(const MatrixRow& w_row, const MatrixRow& place) {
  const MatrixRow sizes = {std::fabs(w_row[0]), std::fabs(w_row[1]), std::fabs(w_row[2])};
  return 0x1p-52 * dot(sizes, place) / std::fabs(dot(w_row, place));
}

// Where w all but cancels, f64 cannot tell on which side of the horizon a pixel lies. Nor, a little
// farther off, where its huge coordinates fall in an image that repeats.
bool is_past_f64(const MatrixRow& w_row, const MatrixRow& place, std::array<double, 2> at,
                 Border border) {
  const double doubt = error_of_w(w_row, place);
  const bool repeats = border == Border::reflect101 || border >= Border::reflect;
  return doubt > 0x1p-6 ||
         (repeats && doubt * std::max(std::fabs(at[0]), std::fabs(at[1])) > 0x1p-24);
}

// Coordinates are kept to 2^-32 of a pixel, so one this near to the next pixel may pick it.
bool is_nearly_whole(double coordinate) {
  const double gap = std::ceil(coordinate) - coordinate;
  return gap > 0 && gap < 0x1p-32;
}

Pixels drawn(Type type, Shape shape,
             const std::function<double(int64_t x, int64_t y, int channel)>& value) {
  return Pixels::from(type, shape, [&](int64_t i) {
    return value(i / shape.channels % shape.width, i / shape.channels / shape.width,
                 static_cast<int>(i % shape.channels));
  });
}

}  // namespace

std::vector<Expected> warp(const Pixels& src, const PerspectiveMatrix& matrix, Shape size,
                           const WarpOptions& options) {
  const PerspectiveMatrix back = options.inverse ? matrix : inverse_of(matrix);
  const MatrixRow centre = {static_cast<double>(src.shape().width - 1) / 2,
                            static_cast<double>(src.shape().height - 1) / 2, 1};
  const double sign =
      dot((options.inverse ? inverse_of(matrix) : matrix).rows[2], centre) < 0 ? -1 : 1;
  const bool picks = options.interpolation <= Interpolation::floor;
  const double shift = options.interpolation == Interpolation::nearest ? 0.5 : 0;
  const RemapOptions sampling{picks ? Interpolation::floor : options.interpolation, options.border,
                              options.border_value};
  // Only a blend of f64 is fine enough to show how far coordinates were rounded, here as in a
  // kernel.
  double steepest = 0;
  for (int64_t i = 0; src.type() == Type::f64 && !picks && i < src.size(); ++i)
    steepest = std::max(steepest, 4 * std::fabs(src[i]));
  std::vector<Expected> expected;
  for (int64_t i = 0; i < size.width * size.height; ++i) {
    const int64_t row = i / size.width;
    const MatrixRow place = {static_cast<double>(i % size.width), static_cast<double>(row), 1};
    const double w = dot(back.rows[2], place);
    const double x = w * sign > 0 ? dot(back.rows[0], place) / w + shift : NAN,
                 y = dot(back.rows[1], place) / w + shift;
    const bool is_in_doubt = is_past_f64(back.rows[2], place, {x, y}, options.border) ||
                             (picks && (is_nearly_whole(x) || is_nearly_whole(y)));
    const double drift = 8 * error_of_w(back.rows[2], place) * std::max(std::fabs(x), std::fabs(y));
    for (int channel = 0; channel < src.shape().channels; ++channel) {
      Expected& one = expected.emplace_back(sample(src, x, y, channel, sampling));
      one.is_in_doubt = is_in_doubt;
      if (steepest > 0 && std::isfinite(drift)) one.tolerance += (drift + 0x1p-32) * steepest;
    }
  }
  return expected;
}

Pixels flip(const Pixels& src, const FlipOptions& options) {
  const Shape shape = src.shape();
  return drawn(src.type(), shape, [&](int64_t x, int64_t y, int channel) {
    return src.at(options.horizontal ? shape.width - 1 - x : x,
                  options.vertical ? shape.height - 1 - y : y, channel);
  });
}

Pixels transpose(const Pixels& src) {
  const Shape shape = src.shape();
  return drawn(src.type(), {shape.height, shape.width, shape.channels},
               [&](int64_t x, int64_t y, int channel) { return src.at(y, x, channel); });
}

Pixels rotate(const Pixels& src, int degrees) {
  Pixels turned = src;
  for (int turn = 0; turn < (degrees / 90 % 4 + 4) % 4; ++turn)
    turned = flip(transpose(turned), {true, false});
  return turned;
}

Pixels pad(const Pixels& src, const PadOptions& options) {
  const auto [width, height, channels] = src.shape();
  const Shape shape{width + options.left + options.right, height + options.top + options.bottom,
                    channels};
  return drawn(src.type(), shape, [&](int64_t x, int64_t y, int channel) {
    return sample(src, static_cast<double>(x - options.left), static_cast<double>(y - options.top),
                  channel, {Interpolation::nearest, options.border, options.border_value})
        .value;
  });
}

}  // namespace sylvite::test::reference
