#include "reference/pool.h"

#include <algorithm>

#include "reference/stored.h"

namespace sylvite::test::reference {
namespace {

struct Window {
  std::vector<int64_t> cells;  // The real ones.
  int64_t counted = 0;
};

// Empty if the axis is impossible.
std::vector<Window> windows_along(int64_t size, int axis, const PoolOptions& options) {
  if (axis < 0) return {{{0}, 1}};
  const int64_t window = options.window[axis] == kWholeAxis ? size : options.window[axis];
  const int64_t stride = options.stride.size() > 0 ? options.stride[axis] : window;
  const int64_t span = (window - 1) * options.dilation[axis] + 1;
  int64_t before = options.pad_before[axis];
  int64_t after = options.pad_after[axis];
  const bool same = options.padding != Padding::given;
  while (same && (size - 1) / stride * stride + span > before + size + after) {
    ++(options.padding == Padding::same ? (after == before ? after : before)
                                        : (after == before ? before : after));
  }

  std::vector<Window> windows;
  for (int64_t start = -before;; start += stride) {
    const int64_t overhang = start + span - size - after;
    if (overhang > 0 && (same || !options.ceil || overhang >= stride)) break;
    if (start >= size && (same || (options.ceil && overhang >= 0))) break;
    Window& one = windows.emplace_back();
    for (int64_t cell = start; cell < start + span; cell += options.dilation[axis]) {
      const bool real = cell >= 0 && cell < size;
      if (real) one.cells.push_back(cell);
      if (real || (options.count_padding[axis] != 0 && cell < size + after)) ++one.counted;
    }
    if (one.cells.empty()) return {};
  }
  return windows;
}

// The first of equals, or the last NaN.
size_t winner_of(const std::vector<double>& values, PoolKind kind) {
  const double sign = kind == PoolKind::min ? -1 : 1;
  size_t winner = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i]) || sign * values[i] > sign * values[winner]) winner = i;
  }
  return winner;
}

Expected norm_of(const std::vector<double>& values, Type type, double p) {
  double largest = 0, sum = 0;
  for (const double value : values) {
    if (std::isnan(value)) return {NAN};
    largest = std::max(largest, std::fabs(value));
  }
  if (largest == 0 || std::isinf(largest)) return {largest};
  for (const double value : values) sum += std::pow(std::fabs(value) / largest, p);
  const double norm = largest * std::pow(sum, 1 / p);
  Expected expected = stored_within(type, norm, 1e-5 * norm);
  expected.is_in_doubt = std::fabs(norm / highest(type) - 1) < 1e-3;  // It may overflow or not.
  return expected;
}

Expected combined(const std::vector<double>& values, int64_t counted, Type type,
                  const PoolOptions& options) {
  if (options.kind == PoolKind::max || options.kind == PoolKind::min)
    return {values[winner_of(values, options.kind)]};
  if (options.kind == PoolKind::lp) return norm_of(values, type, options.p);
  const auto count = static_cast<double>(counted);
  double sum =
      (count - static_cast<double>(values.size())) * static_cast<double>(options.zero_point);
  double magnitude = 0;
  for (const double value : values) {
    sum += options.kind == PoolKind::l2 ? value * value : value;
    magnitude += std::fabs(value);
  }
  if (!is_float(type)) return {std::round(sum / count)};
  const double result = options.kind == PoolKind::l2 ? std::sqrt(sum / count) : sum / count;
  const double rounding = type == Type::f16 ? std::fabs(result) * 0x1p-11 + 0x1p-25 : 0;
  return {result, 1e-5 * std::max(magnitude / count, std::fabs(result)) + rounding};
}

}  // namespace

std::optional<Pooled> pool(const Pixels& src, const TensorShape& shape,
                           const PoolOptions& options) {
  const int axes = shape.spatial_axes();
  const std::vector<Window> deep = windows_along(shape.depth(), axes - 3, options);
  const std::vector<Window> down = windows_along(shape.height(), axes - 2, options);
  const std::vector<Window> along = windows_along(shape.width(), axes - 1, options);
  if (deep.empty() || down.empty() || along.empty()) return std::nullopt;

  Pooled pooled;
  pooled.shape =
      axes == 3
          ? TensorShape(shape.batch(), shape.channels(), deep.size(), down.size(), along.size())
          : TensorShape(shape.batch(), shape.channels(), down.size(), along.size());
  const std::vector<double> source = src.values();
  std::vector<double> values;
  std::vector<int64_t> places;
  const auto pool_one = [&](int64_t volume, const Window& z, const Window& y, const Window& x) {
    values.clear();
    places.clear();
    for (const int64_t slice : z.cells) {
      for (const int64_t row : y.cells) {
        const int64_t start =
            ((volume * shape.depth() + slice) * shape.height() + row) * shape.width();
        for (const int64_t column : x.cells) {
          values.push_back(source[start + column]);
          places.push_back(start + column);
        }
      }
    }
    pooled.winners.push_back(places[winner_of(values, options.kind)]);
    return combined(values, z.counted * y.counted * x.counted, src.type(), options);
  };
  for (int64_t volume = 0; volume < shape.batch() * shape.channels(); ++volume) {
    for (const Window& z : deep) {
      for (const Window& y : down) {
        for (const Window& x : along) pooled.values.push_back(pool_one(volume, z, y, x));
      }
    }
  }
  return pooled;
}

}  // namespace sylvite::test::reference
