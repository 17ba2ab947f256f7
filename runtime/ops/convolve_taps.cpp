#include "ops/convolve_taps.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <numeric>

#include "core/failure.h"
#include "ops/value_range.h"

namespace sylvite::detail {
namespace {

template <class T>
T tap_at(const ImageView& taps, int x, int y) {
  T tap;
  std::memcpy(&tap, static_cast<const char*>(taps.data()) + y * taps.row_bytes() + x * sizeof tap,
              sizeof tap);
  return tap;
}

template <class T, class Table>
void fill_table(const ImageView& taps, Table& table, PreparedTaps& prepared) {
  prepared.whole_bytes = sizeof(T) * kTapsStride * prepared.width;
  std::memset(table.data(), 0, prepared.whole_bytes);
  for (int x = 0; x < prepared.width; ++x) {
    for (int y = 0; y < prepared.height; ++y)
      table[x * kTapsStride + y + 1] = tap_at<T>(taps, x, y);
  }
}

Reach reach_of(const int16_t* taps, size_t count, Type source) {
  int64_t total = 0, positive = 0;
  for (size_t i = 0; i < count; ++i) {
    total += taps[i];
    positive += std::max<int>(taps[i], 0);
  }
  const ValueRange values = range_of(source);
  return {total, positive * values.least + (total - positive) * values.most,
          positive * values.most + (total - positive) * values.least};
}

int64_t magnitude(const Reach& sums) {
  return std::max(-sums.least, sums.most);
}

// If the taps are an outer product, finds their factors. The horizontal one has no
// common divisor, so that its pass has the smallest range.
bool factor(PreparedTaps& prepared) {
  auto& table = prepared.tables.whole.integers;
  const auto tap = [&](int x, int y) { return int{table[x * kTapsStride + y + 1]}; };
  const auto end = table.begin() + ptrdiff_t{kTapsStride} * prepared.width;
  const auto pivot = std::find_if(table.begin(), end, [](int16_t value) { return value != 0; });
  if (prepared.width == 1 || prepared.height == 1 || pivot == end) return false;
  const auto pivot_x = static_cast<int>(pivot - table.begin()) / kTapsStride;
  const auto pivot_y = static_cast<int>(pivot - table.begin()) % kTapsStride - 1;

  int divisor = *pivot;
  for (int x = 0; x < prepared.width; ++x) divisor = std::gcd(divisor, tap(x, pivot_y));
  auto& factors = prepared.tables.factors;
  factors = {};
  int16_t* down = &factors[1];
  int16_t* across = &factors[kTapsStride + 1];
  for (int x = 0; x < prepared.width; ++x)
    across[x] = static_cast<int16_t>(tap(x, pivot_y) / divisor);
  for (int y = 0; y < prepared.height; ++y) {
    down[y] = static_cast<int16_t>(tap(pivot_x, y) / across[pivot_x]);
    for (int x = 0; x < prepared.width; ++x) {
      if (across[x] * down[y] != tap(x, y)) return false;
    }
  }
  return true;
}

bool fill_bytes(PreparedTaps& prepared) {
  std::memset(prepared.bytes.data(), 0, size_t{kByteTapsStride} * ((prepared.width + 3) / 4));
  for (int x = 0; x < prepared.width; ++x) {
    for (int y = 0; y < prepared.height; ++y) {
      const int tap = prepared.tables.whole.integers[x * kTapsStride + y + 1];
      if (tap < INT8_MIN || tap > INT8_MAX) return false;
      prepared.bytes[x / 4 * kByteTapsStride + 4 * y + x % 4] = static_cast<int8_t>(tap);
    }
  }
  return true;
}

bool is_power_of_two(int64_t value) {
  return (value & (value - 1)) == 0;
}

// The multiplier is exact for magnitudes up to 2^15, and for a power of two up to 2^16. The
// quotient must fit an i16.
bool fits_16_bits(const Reach& sums, int scale) {
  if (scale > INT16_MAX) return false;
  return magnitude(sums) <= INT16_MAX ||
         (sums.least == 0 && sums.most <= UINT16_MAX - 2 && scale > 1 && is_power_of_two(scale));
}

void find_forms(PreparedTaps& taps) {
  const bool is_u8 = taps.source == Type::u8;
  taps.fits_16_bits = is_u8 && fits_16_bits(taps.sums, taps.scale);
  taps.is_separable = factor(taps);
  // Products of four bytes at a time beat two passes, if there are few.
  const bool has_few = (taps.width + 3) / 4 * taps.height <= taps.width + taps.height + 4;
  taps.has_bytes = is_u8 && (!taps.is_separable || has_few) && fill_bytes(taps);
  if (!taps.is_separable) return;
  taps.down = reach_of(taps.tables.factors.data(), kTapsStride, taps.source);
  taps.along = reach_of(&taps.tables.factors[kTapsStride], kTapsStride, taps.source);
  const int64_t spread = taps.along.most - taps.along.least;
  taps.fits_16_bits_along = spread <= UINT16_MAX;
  taps.may_pair_bytes = taps.fits_16_bits && spread <= int64_t{INT8_MAX} * UINT8_MAX;
}

float inverse_of(int scale) {
  const double inverse = 1.0 / scale;
  const auto near = static_cast<float>(inverse);
  return near < inverse ? std::nextafter(near, 2.0F) : near;
}

void prepare_division(const PreparedTaps& taps, int bits, SumConstants& prepared) {
  const Reach& sums = taps.sums;
  const Type result = taps.result;
  const int64_t scale = taps.scale;
  prepared.may_saturate =
      sums.least < range_of(result).least * scale || sums.most > range_of(result).most * scale;
  if (scale == 1) return;
  prepared.shift = 63 - __builtin_clzll(scale - 1);
  prepared.multiplier =
      static_cast<uint32_t>(((uint64_t{1} << (bits + prepared.shift)) + scale - 1) / scale);

  prepared.by_shift =
      taps.nearest && is_power_of_two(scale) && magnitude(sums) + scale / 2 < int64_t{1} << bits;

  // A product errs by under 2^-22 of itself. It must not cross a step of 1 / (2 * scale), nor,
  // where there are ties, half a step of a grid that is at most 1 / scale and over half of that. A
  // larger sum saturates whatever its error, if its quotient is under 2^21. The forms for u8 keep
  // only 16 bits of it.
  const bool needs_grid = scale % 2 == 0 && !is_power_of_two(scale);
  const int64_t relevant = std::min(magnitude(sums), (range_of(result).most + 2) * scale);
  const int64_t most = is_power_of_two(scale) ? 1 << 24 : needs_grid ? 1 << 20 : 1 << 21;
  prepared.in_float = relevant <= most && scale <= most &&
                      magnitude(sums) / scale < (taps.source == Type::u8 ? INT16_MAX : 1 << 21);
  if (needs_grid) prepared.grid = std::ldexp(prepared.grid, -1 - static_cast<int>(prepared.shift));
}

}  // namespace

Status prepare_taps(const char* op, const ImageView& taps, Type source, Type result,
                    const ConvolveOptions& options, PreparedTaps& prepared) {
  prepared.source = source;
  prepared.result = result;
  prepared.width = static_cast<int>(taps.width());
  prepared.height = static_cast<int>(taps.height());
  prepared.scale = static_cast<int>(options.scale);
  prepared.nearest = options.rounding == Rounding::nearest_even;
  prepared.inverse = inverse_of(prepared.scale);
  if (source == Type::f32) {
    fill_table<float>(taps, prepared.tables.whole.floats, prepared);
    return {};
  }
  fill_table<int16_t>(taps, prepared.tables.whole.integers, prepared);
  prepared.sums = reach_of(prepared.tables.whole.integers.data(),
                           prepared.whole_bytes / sizeof(int16_t), source);
  const Reach& sums = prepared.sums;
  if (sums.least < INT32_MIN || sums.most > INT32_MAX) {
    return failure(StatusCode::invalid_argument,
                   "%s: taps could sum to %" PRId64 " on %s input, which leaves 32 bits", op,
                   sums.most > INT32_MAX ? sums.most : sums.least, name(source));
  }
  find_forms(prepared);
  return {};
}

SumConstants constants_for(const PreparedTaps& taps, Form form) {
  SumConstants constants;
  if (taps.source == Type::f32) return constants;
  const bool is_16_bits = form == Form::full16 || form == Form::separable16;
  const int64_t staged_offset = taps.source == Type::u16 ? 32768 : 0;
  constants.is_unsigned = is_16_bits && taps.sums.most > INT16_MAX;
  if (form == Form::full) constants.start = static_cast<int>(staged_offset * taps.sums.total);
  if (form == Form::separable)
    constants.across_start = static_cast<int>(staged_offset * taps.along.total);
  if (form == Form::separable16_along) {
    const int64_t middle = taps.along.least + (taps.along.most - taps.along.least + 1) / 2;
    constants.across_start = static_cast<int>(-middle);
    constants.start = static_cast<int>(middle * taps.down.total);
  }
  prepare_division(taps, is_16_bits ? 16 : 32, constants);
  return constants;
}

}  // namespace sylvite::detail
