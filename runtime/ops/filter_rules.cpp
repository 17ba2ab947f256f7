#include "ops/filter_rules.h"

#include <algorithm>
#include <cfloat>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/failure.h"
#include "core/float_mode.h"
#include "ops/value_range.h"

namespace sylvite::detail {
namespace {

using Line = std::array<double, kMostSeparableTaps>;

constexpr StatusCode kInvalid = StatusCode::invalid_argument;

double magnitude_of(const double* taps, int count) {
  return std::accumulate(taps, taps + count, 0.0,
                         [](double sum, double tap) { return sum + std::fabs(tap); });
}

bool are_whole(const double* taps, int count) {
  return std::all_of(taps, taps + count, [](double tap) { return tap == std::trunc(tap); });
}

// A tap that is too small for an f32 would become 0, which makes an infinite source a NaN.
bool loses_a_tap(Type source, const double* taps, int count) {
  return source == Type::f32 && std::any_of(taps, taps + count, [](double tap) {
           return tap != 0 && std::fabs(tap) < FLT_MIN;
         });
}

// Each of `roundings` may err by 2^-24 of the terms' magnitudes, whose total is `gain` times a
// source's. An f32 result may err by 1e-5 of that, and an integer's real value by a half.
TapsForm real_form(Type source, Type result, int roundings, double gain, bool is_whole) {
  if (source == Type::f64) return TapsForm::wide;
  bool is_near = roundings <= 160 && gain < 1e30 && (gain > 1e-30 || gain == 0);
  if (result != Type::f32) {
    const double most = gain * (source == Type::f32 ? HUGE_VAL : source == Type::u8 ? 255 : 65535);
    is_near = most * (is_whole ? 2 : roundings) < 0x1p23;
  }
  return is_near ? TapsForm::real : TapsForm::wide;
}

void choose_form(Type source, Type result, SeparableTaps& taps) {
  const int rows = taps.rows.length, columns = taps.columns.length;
  const double down = magnitude_of(taps.down.data(), rows),
               across = magnitude_of(taps.across.data(), columns);
  const bool is_whole = are_whole(taps.down.data(), rows) && are_whole(taps.across.data(), columns);
  // The pass down comes first, and must be in range by itself.
  const double gain = down * across;
  taps.form = real_form(source, result, rows + columns + 2, gain, is_whole);
  if (down > 1e6 || down < 1e-6 || loses_a_tap(source, taps.down.data(), rows) ||
      loses_a_tap(source, taps.across.data(), columns))
    taps.form = TapsForm::wide;
  const bool fits = std::max(down, 1.0) * std::max(across, 1.0) * UINT8_MAX <= INT16_MAX;
  if (source == Type::u8 && result == Type::s16 && is_whole && fits) taps.form = TapsForm::signed16;
}

// The multiplier is exact for sums under 2^15, and that of a power of two for any.
void divide_in_16_bits(int total, SeparableTaps& taps) {
  if (total == 1) taps.down[taps.rows.anchor] = total = 2;
  const bool is_power = (total & (total - 1)) == 0;
  const int shift = is_power ? 0 : 31 - __builtin_clz(total);
  taps.form = TapsForm::smooth16;
  taps.division = {total / 2, ((65536 << shift) + total - 1) / total, shift};
}

Status gaussian_side(const char* op, Type source, int64_t size, double sigma, WindowSide& side,
                     Line& taps) {
  if (!(sigma >= 0) || std::isinf(sigma))
    return failure(kInvalid, "%s: options.sigma is %g; it must be finite, and not negative", op,
                   sigma);
  if (size == 0 && sigma == 0)
    return failure(kInvalid, "%s: give options.size or options.sigma", op);
  if (size == 0) {
    const double wanted = std::nearbyint((source == Type::u8 ? 6 : 8) * sigma + 1);
    if (wanted > kMostSeparableTaps)
      return failure(kInvalid, "%s: options.sigma is %g, which needs a size over 255; give one", op,
                     sigma);
    size = static_cast<int64_t>(wanted) | 1;
  }
  if (size < 1 || size > kMostSeparableTaps || size % 2 == 0)
    return failure(kInvalid, "%s: options.size is %" PRId64 "; it must be odd, from 1 to 255", op,
                   size);
  side = WindowSide::centred(size);
  // From the centre outwards.
  constexpr std::array<std::array<double, 5>, 5> kSmall = {
      {{1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}, {60, 51, 30, 13, 4}}};
  const double spread = sigma > 0 ? sigma : static_cast<double>(3 * size + 7) / 20;
  for (int i = 0; i <= side.anchor; ++i) {
    taps[side.anchor - i] = taps[side.anchor + i] =
        sigma == 0 && size <= 9 ? kSmall[side.anchor][i]
                                : std::exp(-0.5 * (i / spread) * (i / spread));
  }
  const double total = magnitude_of(taps.data(), side.length);
  for (int i = 0; i < side.length; ++i) taps[i] /= total;
  return {};
}

// Rounds the taps to 256ths as OpenCV does, divides them by what they have in common, and returns
// their total.
int make_whole(const WindowSide& side, Line& taps) {
  double error = 0;
  int centre = 256, common = 256;
  for (int i = 0; i < side.anchor; ++i) {
    const double wanted = taps[i] * 256 + error;
    taps[i] = taps[side.length - 1 - i] = std::nearbyint(wanted);
    error = wanted - taps[i];
    centre -= 2 * static_cast<int>(taps[i]);
    common = std::gcd(common, static_cast<int>(taps[i]));
  }
  taps[side.anchor] = centre;
  for (int i = 0; i < side.length; ++i) taps[i] /= common;
  return 256 / common;
}

void scale(const WindowSide& side, Line& taps, int factor) {
  for (int i = 0; i < side.length; ++i) taps[i] *= factor;
}

// [1, 1] and [-1, 1], convolved together so many times.
void derivative(int64_t order, int size, double* taps) {
  std::fill_n(taps, size, 0.0);
  taps[0] = 1;
  for (int step = 0; step < size - 1; ++step) {
    for (int i = size - 1; i >= 0; --i)
      taps[i] = (i > 0 ? taps[i - 1] : 0) + (step < order ? -taps[i] : taps[i]);
  }
}

Status check_derivative_size(const char* op, int64_t size) {
  if (size == 3 || size == 5 || size == 7) return {};
  return failure(kInvalid, "%s: options.size is %" PRId64 "; it must be 3, 5 or 7", op, size);
}

Status check_in_host_memory(const Argument& argument) {
  SYLVITE_TRY(check_view(argument));
  if (!argument.view.device().is_cuda()) return {};
  return failure(kInvalid, "%s: %s must be in host memory", argument.op, argument.name);
}

Status check_finite(const Argument& taps, double tap, Type source) {
  if (std::isfinite(tap) || is_f32_or_f64(source)) return {};
  return failure(kInvalid, "%s: %s has %g; for an integer image each must be finite", taps.op,
                 taps.name, tap);
}

Status read_line(const Argument& argument, Type source, WindowSide& side, Line& taps) {
  const ImageView& view = argument.view;
  SYLVITE_TRY(check_in_host_memory(argument));
  SYLVITE_TRY(check_pixels(argument, view.type() == Type::f64 ? Type::f64 : Type::f32, 1));
  const int64_t count = view.width() * view.height();
  if (std::min(view.width(), view.height()) != 1 || count > kMostSeparableTaps) {
    return failure(StatusCode::unsupported,
                   "%s: %s is %" PRId64 "x%" PRId64 "; it must be one row or column of 1 to 255",
                   argument.op, argument.name, view.width(), view.height());
  }
  side = WindowSide::centred(count);
  for (int i = 0; i < count; ++i) {
    taps[i] = tap_in(view, i % view.width(), i / view.width());
    SYLVITE_TRY(check_finite(argument, taps[i], source));
  }
  return {};
}

template <class T>
double element_of(const ImageView& view, int64_t x, int64_t y) {
  T value;
  std::memcpy(&value,
              static_cast<const char*>(view.data()) + y * view.row_bytes() + x * sizeof value,
              sizeof value);
  return value;
}

WindowCell cell_at(int x, int y) {
  return {static_cast<uint8_t>(y), static_cast<uint8_t>(x), 0};
}

}  // namespace

Status gaussian_taps(const char* op, Type source, const GaussianBlurOptions& options,
                     SeparableTaps& taps) {
  const DefaultFloatMode float_mode;
  SYLVITE_TRY(
      gaussian_side(op, source, options.size.rows, options.sigma.rows, taps.rows, taps.down));
  SYLVITE_TRY(gaussian_side(op, source, options.size.columns, options.sigma.columns, taps.columns,
                            taps.across));
  if (source != Type::u8 || std::max(taps.rows.length, taps.columns.length) > 31) {
    choose_form(source, source, taps);
    return {};
  }
  const int down = make_whole(taps.rows, taps.down), across = make_whole(taps.columns, taps.across);
  if (down * across <= 256) {
    divide_in_16_bits(down * across, taps);
    return {};
  }
  scale(taps.rows, taps.down, 256 / down);
  scale(taps.columns, taps.across, 256 / across);
  taps.form = TapsForm::smooth24;
  return {};
}

Status sobel_taps(const char* op, Type source, Type result, const SobelOptions& options,
                  SeparableTaps& taps) {
  SYLVITE_TRY(check_derivative_size(op, options.size));
  const int64_t dx = options.dx, dy = options.dy;
  if (std::min(dx, dy) < 0 || std::max(dx, dy) >= options.size || dx + dy == 0) {
    return failure(kInvalid,
                   "%s: options.dx is %" PRId64 " and options.dy %" PRId64
                   "; each must be 0 to %" PRId64 ", and not both 0",
                   op, dx, dy, options.size - 1);
  }
  taps.rows = taps.columns = WindowSide::centred(options.size);
  derivative(dy, taps.rows.length, taps.down.data());
  derivative(dx, taps.columns.length, taps.across.data());
  choose_form(source, result, taps);
  return {};
}

Status scharr_taps(const char* op, Type source, Type result, const ScharrOptions& options,
                   SeparableTaps& taps) {
  const int64_t dx = options.dx, dy = options.dy;
  if (std::min(dx, dy) != 0 || std::max(dx, dy) != 1) {
    return failure(kInvalid,
                   "%s: options.dx is %" PRId64 " and options.dy %" PRId64
                   "; one must be 1, and the other 0",
                   op, dx, dy);
  }
  taps.rows = taps.columns = WindowSide::centred(3);
  (dx == 1 ? taps.across : taps.down) = {-1, 0, 1};
  (dx == 1 ? taps.down : taps.across) = {3, 10, 3};
  choose_form(source, result, taps);
  return {};
}

Status given_taps(const Argument& row_taps, const Argument& column_taps, Type source, Type result,
                  SeparableTaps& taps) {
  const DefaultFloatMode float_mode;
  SYLVITE_TRY(read_line(row_taps, source, taps.columns, taps.across));
  SYLVITE_TRY(read_line(column_taps, source, taps.rows, taps.down));
  choose_form(source, result, taps);
  return {};
}

bool box_taps(Type source, const WindowSize& size, SeparableTaps& taps) {
  const auto area = static_cast<int>(size.rows * size.columns);
  const bool is_real = is_f32_or_f64(source);
  const bool has_form = is_real || (source == Type::u8 && area % 2 == 1);
  if (!has_form || size.rows > kMostBoxTaps || size.columns > kMostBoxTaps) return false;
  const DefaultFloatMode float_mode;
  taps.rows = WindowSide::centred(size.rows);
  taps.columns = WindowSide::centred(size.columns);
  std::fill_n(taps.down.begin(), kMostBoxTaps, is_real ? 1.0 / taps.rows.length : 1);
  std::fill_n(taps.across.begin(), kMostBoxTaps, is_real ? 1.0 / taps.columns.length : 1);
  if (source == Type::f64) taps.form = TapsForm::wide;
  if (!is_real) divide_in_16_bits(area, taps);
  return true;
}

Status laplacian_taps(const char* op, int64_t size, SquareTaps& square) {
  square = {};
  if (size == 1) return {};
  if (!check_derivative_size(op, size))
    return failure(kInvalid, "%s: options.size is %" PRId64 "; it must be 1, 3, 5 or 7", op, size);
  square.side = static_cast<int>(size);
  std::array<double, 7> smooth, second;
  derivative(0, square.side, smooth.data());
  derivative(2, square.side, second.data());
  for (int64_t i = 0; i < size * size; ++i)
    square.taps[i] = smooth[i / size] * second[i % size] + second[i / size] * smooth[i % size];
  return {};
}

Status check_rectangle(const char* op, Type source, const WindowSize& size) {
  const int most = most_rectangle_side(size_of(source));
  for (const int64_t side : {size.rows, size.columns}) {
    if (side < 1 || side > most) {
      return failure(kInvalid, "%s: options.size is %" PRId64 "; it must be 1 to %d%s", op, side,
                     most, source == Type::f64 ? " for f64" : "");
    }
  }
  return {};
}

Status check_median_size(const char* op, int64_t size) {
  if (size == 3 || size == 5) return {};
  return failure(kInvalid, "%s: options.size is %" PRId64 "; it must be 3 or 5", op, size);
}

double tap_in(const ImageView& taps, int64_t x, int64_t y) {
  if (taps.type() == Type::s16) return element_of<int16_t>(taps, x, y);
  return taps.type() == Type::f32 ? element_of<float>(taps, x, y) : element_of<double>(taps, x, y);
}

// A tap of 0 is left out, unless the source may have a NaN.
Status real_cells(const Argument& taps, int64_t scale, Type source, Type result, CellList& list) {
  const DefaultFloatMode float_mode;
  list.rows = WindowSide::centred(taps.view.height());
  list.columns = WindowSide::centred(taps.view.width());
  for (int y = 0; y < list.rows.length; ++y) {
    for (int x = 0; x < list.columns.length; ++x) {
      const double tap = tap_in(taps.view, x, y);
      SYLVITE_TRY(check_finite(taps, tap, source));
      const bool is_last = y + 1 == list.rows.length && x + 1 == list.columns.length;
      const bool keeps_list_from_empty = is_last && list.count == 0;
      if (tap == 0 && !is_f32_or_f64(source) && !keeps_list_from_empty) continue;
      list.cells[list.count] = cell_at(x, y);
      list.taps[list.count++] = tap / static_cast<double>(scale);
    }
  }
  list.form = real_form(source, result, list.count + 1, magnitude_of(list.taps.data(), list.count),
                        are_whole(list.taps.data(), list.count));
  if (loses_a_tap(source, list.taps.data(), list.count)) list.form = TapsForm::wide;
  return {};
}

Status element_cells(const char* op, Type source, const ElementOptions& options, bool is_flipped,
                     CellList& list) {
  const bool has_size = options.size.rows != 0 || options.size.columns != 0;
  if (has_size == options.element.has_value())
    return failure(kInvalid, "%s: give options.size or options.element%s", op,
                   has_size ? ", not both" : "");
  const auto side_of = [=](int64_t length) {
    return is_flipped ? WindowSide::centred(length).flipped() : WindowSide::centred(length);
  };
  if (!options.element) {
    SYLVITE_TRY(check_rectangle(op, source, options.size));
    list.rows = side_of(options.size.rows);
    list.columns = side_of(options.size.columns);
    return {};
  }
  const ImageView& view = *options.element;
  SYLVITE_TRY(check_in_host_memory({op, "element", view}));
  SYLVITE_TRY(check_pixels({op, "element", view}, Type::u8, 1));
  if (view.empty() || std::max(view.width(), view.height()) > kMostCellsSide) {
    return failure(StatusCode::unsupported,
                   "%s: element is %" PRId64 "x%" PRId64 "; it must be 1x1 to 31x31", op,
                   view.width(), view.height());
  }
  list.rows = side_of(view.height());
  list.columns = side_of(view.width());
  const int width = list.columns.length, cells = width * list.rows.length;
  for (int i = 0; i < cells; ++i) {
    const int own = is_flipped ? cells - 1 - i : i;
    if (element_of<uint8_t>(view, own % width, own / width) != 0)
      list.cells[list.count++] = cell_at(i % width, i / width);
  }
  if (list.count == 0) return failure(kInvalid, "%s: element is empty: each of its cells is 0", op);
  if (list.count == cells) list.count = 0;
  return {};
}

double losing_value(Type source, bool is_greatest) {
  if (is_f32_or_f64(source)) return is_greatest ? -HUGE_VAL : HUGE_VAL;
  return static_cast<double>(is_greatest ? range_of(source).least : range_of(source).most);
}

}  // namespace sylvite::detail
