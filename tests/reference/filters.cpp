#include "reference/filters.h"

#include <numeric>

#include "reference/border.h"
#include "reference/convolve.h"
#include "reference/stored.h"

namespace sylvite::test::reference {
namespace {

using Reals = std::vector<double>;

struct Grid {
  explicit Grid(const Pixels& pixels) : shape(pixels.shape()), values(pixels.size()) {
    for (int64_t i = 0; i < pixels.size(); ++i) values[i] = pixels[i];
  }

  double at(int64_t x, int64_t y, int channel) const {
    return values[(y * shape.width + x) * shape.channels + channel];
  }

  template <class Formula>
  Grid mapped(Formula formula) const {
    Grid result = *this;
    double* next = result.values.data();
    for (int64_t y = 0; y < shape.height; ++y) {
      for (int64_t x = 0; x < shape.width; ++x) {
        for (int channel = 0; channel < shape.channels; ++channel) *next++ = formula(x, y, channel);
      }
    }
    return result;
  }

  Shape shape;
  Reals values;
};

Reals magnitudes(Reals values) {
  for (double& value : values) value = std::fabs(value);
  return values;
}

double total(const Reals& taps) {
  return std::accumulate(taps.begin(), taps.end(), 0.0);
}

Grid correlated(const Grid& src, const Reals& taps, bool goes_down, Border border, double outside) {
  const auto count = static_cast<int64_t>(taps.size()),
             extent = goes_down ? src.shape.height : src.shape.width;
  std::vector<int64_t> places(extent > 0 ? extent + count : 0);
  for (int64_t i = 0; i < static_cast<int64_t>(places.size()); ++i) {
    const int64_t place = bordered(i - count / 2, extent, border);
    places[i] = border == Border::constant && place != i - count / 2 ? -1 : place;
  }
  return src.mapped([&](int64_t x, int64_t y, int channel) {
    double sum = 0;
    for (int64_t i = 0; i < count; ++i) {
      const int64_t place = places[(goes_down ? y : x) + i];
      sum += taps[i] *
             (place < 0 ? outside : src.at(goes_down ? x : place, goes_down ? place : y, channel));
    }
    return sum;
  });
}

Reals window_sums(const Grid& src, const Reals& down, const Reals& across, Border border,
                  double outside) {
  return correlated(correlated(src, down, true, border, outside), across, false, border,
                    outside * total(down))
      .values;
}

// An integer result may be that of a real value `slack` away.
std::vector<Expected> weighted(const Pixels& src, const FilterJob& job, const Reals& down,
                               const Reals& across, double divisor, double slack) {
  Grid values(src);
  const double outside = stored_as(src.type(), job.border_value[0]);
  const Reals sums = window_sums(values, down, across, job.border, outside);
  values.values = magnitudes(values.values);
  const Reals sizes = is_float(job.result)
                          ? window_sums(values, magnitudes(down), magnitudes(across), job.border,
                                        std::fabs(outside))
                          : Reals();
  std::vector<Expected> expected(sums.size());
  for (size_t i = 0; i < sums.size(); ++i)
    expected[i] = stored_within(
        job.result, sums[i] / divisor,
        sizes.empty() ? slack : filter_error(job.result) * sizes[i] / divisor + 1e-40);
  return expected;
}

Reals gaussian(Type type, int64_t size, double sigma) {
  const std::vector<Reals> small = {{1},
                                    {1, 2, 1},
                                    {1, 4, 6, 4, 1},
                                    {2, 7, 14, 18, 14, 7, 2},
                                    {4, 13, 30, 51, 60, 51, 30, 13, 4}};
  if (size == 0) size = std::lrint((type == Type::u8 ? 6 : 8) * sigma + 1) | 1;
  const double spread = sigma > 0 ? sigma : 0.15 * static_cast<double>(size) + 0.35;
  Reals taps;
  for (int64_t x = -(size / 2); x <= size / 2; ++x)
    taps.push_back(std::exp(static_cast<double>(-x * x) / (2 * spread * spread)));
  if (sigma == 0 && size <= 9) taps = small[size / 2];
  const double sum = total(taps);
  for (double& tap : taps) tap /= sum;
  return taps;
}

Reals in_256ths(const Reals& taps) {
  Reals whole(taps.size());
  double carried = 0;
  for (size_t i = 0; i < taps.size() / 2; ++i) {
    carried += taps[i] * 256;
    whole[i] = whole[taps.size() - 1 - i] = std::nearbyint(carried);
    carried -= whole[i];
  }
  whole[taps.size() / 2] = 256 - total(whole);
  return whole;
}

std::vector<Expected> gaussian_blur(const Pixels& src, const FilterJob& job) {
  const Reals down = gaussian(src.type(), job.size.rows, job.sigma.rows),
              across = gaussian(src.type(), job.size.columns, job.sigma.columns);
  if (src.type() != Type::u8 || down.size() > 31 || across.size() > 31)
    return weighted(src, job, down, across, 1, 0.5);
  std::vector<Expected> expected;
  for (const double sum :
       window_sums(Grid(src), in_256ths(down), in_256ths(across), job.border, job.border_value[0]))
    expected.push_back({std::floor((sum + 32768) / 65536)});
  return expected;
}

// The coefficients of (x + 1)^(size - 1 - order) (x - 1)^order.
Reals derivative(int order, int64_t size) {
  Reals taps = {1};
  while (static_cast<int64_t>(taps.size()) < size) {
    const double sign = static_cast<int>(taps.size()) <= order ? -1 : 1;
    Reals next(taps.size() + 1);
    for (size_t i = 0; i < taps.size(); ++i) {
      next[i] += sign * taps[i];
      next[i + 1] += taps[i];
    }
    taps = next;
  }
  return taps;
}

std::vector<Expected> by_cells(const Pixels& src, const FilterJob& job) {
  const bool is_laplacian = job.op == FilterOp::laplacian,
             is_cross = is_laplacian && job.size.rows == 1;
  const int64_t side = is_cross ? 3 : int64_t{job.size.columns};
  const Reals smooth = is_cross ? Reals{0, 1, 0} : derivative(0, side),
              second = derivative(2, side);
  const Pixels taps =
      Pixels::from(Type::f64, {side, is_cross ? 3 : int64_t{job.size.rows}}, [&](int64_t i) {
        return is_laplacian
                   ? smooth[i / side] * second[i % side] + smooth[i % side] * second[i / side]
                   : job.cells[i];
      });
  std::vector<Expected> expected =
      convolve(src, taps, job.result, {1, Rounding::nearest_even, job.border, job.border_value});
  const bool is_exact = !is_float(src.type()) && (is_laplacian || job.taps_type == Type::s16);
  for (Expected& one : expected) {
    if (!is_float(job.result)) one = {std::isnan(one.value) ? 0 : one.value, is_exact ? 0.0 : 1};
  }
  return expected;
}

Grid extreme_of(const Grid& src, Type type, const WindowSize& size, const Reals& cells,
                bool is_greatest, bool is_flipped) {
  const double sign = is_greatest ? -1 : 1;
  const int64_t turn = is_flipped ? -1 : 1;
  const double loser = is_float(type) ? sign * HUGE_VAL
                       : is_greatest  ? lowest(type)
                                      : highest(type);
  return src.mapped([&](int64_t x, int64_t y, int channel) {
    double best = loser;
    for (int64_t j = 0; j < size.rows; ++j) {
      const int64_t row = y + turn * (j - size.rows / 2);
      for (int64_t i = 0; i < size.columns && row >= 0 && row < src.shape.height; ++i) {
        const int64_t column = x + turn * (i - size.columns / 2);
        if (column < 0 || column >= src.shape.width ||
            (!cells.empty() && cells[j * size.columns + i] == 0))
          continue;
        const double value = src.at(column, row, channel);
        if (std::isnan(value) || sign * value < sign * best) best = value;
      }
    }
    return best;
  });
}

Reals morphology(const Pixels& pixels, const FilterJob& job) {
  const Grid src(pixels);
  const auto step = [&](const Grid& from, bool is_greatest, bool is_flipped) {
    const auto by = [&](const Grid& grid, const WindowSize& size) {
      return extreme_of(grid, pixels.type(), size, job.cells, is_greatest, is_flipped);
    };
    return job.cells.empty() ? by(by(from, {job.size.rows, 1}), {1, job.size.columns})
                             : by(from, job.size);
  };
  const auto less = [](const Grid& a, const Grid& b) {
    return a.mapped([&](int64_t x, int64_t y, int c) { return a.at(x, y, c) - b.at(x, y, c); })
        .values;
  };
  if (job.op != FilterOp::morphology) return step(src, job.op == FilterOp::dilate, false).values;
  switch (job.morphology) {
    case MorphologyOp::open: return step(step(src, false, false), true, true).values;
    case MorphologyOp::close: return step(step(src, true, false), false, true).values;
    case MorphologyOp::gradient: return less(step(src, true, false), step(src, false, false));
    case MorphologyOp::top_hat: return less(src, step(step(src, false, false), true, true));
    default: return less(step(step(src, true, false), false, true), src);
  }
}

Reals median(const Grid& src, int64_t side) {
  Reals cells(side * side);
  const auto middle = cells.begin() + side * side / 2;
  return src
      .mapped([&](int64_t x, int64_t y, int channel) -> double {
        for (int64_t i = 0; i < side * side; ++i) {
          cells[i] = src.at(bordered(x + i % side - side / 2, src.shape.width, Border::replicate),
                            bordered(y + i / side - side / 2, src.shape.height, Border::replicate),
                            channel);
          if (std::isnan(cells[i])) return NAN;
        }
        std::nth_element(cells.begin(), middle, cells.end());
        return *middle;
      })
      .values;
}

std::vector<Expected> box_blur(const Pixels& src, const FilterJob& job) {
  return weighted(src, job, Reals(job.size.rows, 1), Reals(job.size.columns, 1),
                  static_cast<double>(job.size.rows * job.size.columns), 0);
}

std::vector<Expected> adaptive_threshold(const Pixels& src, FilterJob job) {
  job.border = Border::replicate;
  job.result = src.type();
  std::vector<Expected> expected = box_blur(src, job);
  for (int64_t i = 0; i < src.size(); ++i) {
    const double bound = expected[i].value - job.offset;
    const bool is_in_doubt =
        is_float(src.type()) && std::fabs(src[i] - bound) <= expected[i].tolerance;
    expected[i] = {(src[i] > bound) != job.inverted ? 255.0 : 0, is_in_doubt ? 255.0 : 0};
  }
  return expected;
}

}  // namespace

std::vector<Expected> filter(const Pixels& src, const FilterJob& job) {
  const double slack = is_float(src.type()) ? 0.5 : 0;
  const Reals slope = {-1, 0, 1}, smooth = {3, 10, 3};
  switch (job.op) {
    case FilterOp::gaussian_blur: return gaussian_blur(src, job);
    case FilterOp::box_blur: return box_blur(src, job);
    case FilterOp::sobel:
      return weighted(src, job, derivative(job.dy, job.size.rows),
                      derivative(job.dx, job.size.rows), 1, slack);
    case FilterOp::scharr:
      return weighted(src, job, job.dy == 1 ? slope : smooth, job.dx == 1 ? slope : smooth, 1,
                      slack);
    case FilterOp::convolve_separable:
      return weighted(src, job, job.column_taps, job.row_taps, 1, 0.5);
    case FilterOp::laplacian:
    case FilterOp::convolve: return by_cells(src, job);
    case FilterOp::adaptive_threshold: return adaptive_threshold(src, job);
    default: break;
  }
  std::vector<Expected> expected;
  for (const double value :
       job.op == FilterOp::median_blur ? median(Grid(src), job.size.rows) : morphology(src, job))
    expected.push_back({stored_as(src.type(), value)});
  return expected;
}

}  // namespace sylvite::test::reference
