// Works out, from the taps and the scale, which arithmetic is exact, and its constants.
#pragma once

#include <array>
#include <cstdint>

#include "axes/form.h"
#include "sylvite/convolve.h"

namespace sylvite::detail {

constexpr int kMaxTaps = 31;
constexpr int kTapsStride = kMaxTaps + 3;
constexpr int kByteTapsStride = 4 * kTapsStride;

// Whether a call is by real_cells(): all but integers by s16 taps to integers, and f32 throughout.
constexpr bool is_real_convolve(Type source, Type taps, Type result) {
  if (source == Type::f32) return taps == Type::f64 || result != Type::f32;
  return source == Type::f64 || taps != Type::s16 || result == Type::f32;
}

// The sum of some taps, and the range of their weighted sums over a type's values.
struct Reach {
  int64_t total = 0, least = 0, most = 0;
};

// generators/fast_paths/convolve/arguments.h gives the layout of the tables.
struct PreparedTaps {
  Type source = Type::u8, result = Type::u8;
  int width = 0, height = 0;
  int scale = 1;
  bool nearest = false;
  float inverse = 1;

  Reach sums;
  bool fits_16_bits = false;  // Whether the sums of u8 input, and their quotients, do.
  bool is_separable = false;
  Reach along, down;  // Of the factors.
  bool fits_16_bits_along = false;
  // Whether, as well as fitting 16 bits, the magnitudes of the taps along total at most 127.
  bool may_pair_bytes = false;
  // Whether each tap fits a byte, for u8 input, of taps that are few or do not separate.
  bool has_bytes = false;

  // In one piece, so that a plan can copy them to its device.
  struct Tables {
    std::array<int16_t, size_t{2} * kTapsStride> factors = {};
    union {
      std::array<int16_t, size_t{kMaxTaps} * kTapsStride> integers;
      std::array<float, size_t{kMaxTaps} * kTapsStride> floats;
    } whole;
  } tables;
  size_t whole_bytes = 0;  // The part of that table that is set; a multiple of 4.
  std::array<int8_t, size_t{kMaxTaps / 4 + 1} * kByteTapsStride> bytes;  // For tiled Form::bytes.

  struct Table {
    const void* data;
    size_t bytes;
  };
  Table table_for(Form form) const {
    const bool takes_factors =
        form == Form::separable || form == Form::separable16 || form == Form::separable16_along;
    if (takes_factors) return {&tables.factors, sizeof tables.factors};
    return {&tables.whole, whole_bytes};
  }
};

// The views and options have been checked. Fails if a sum could leave 32 bits.
Status prepare_taps(const char* op, const ImageView& taps, Type source, Type result,
                    const ConvolveOptions& options, PreparedTaps& prepared);

// See generators/fast_paths/convolve/arguments.h, and generators/ops/division.h.
struct SumConstants {
  int across_start = 0, start = 0;
  bool in_float = false, by_shift = false, is_unsigned = false, may_saturate = true;
  float grid = 0x1.8p23F;
  uint32_t multiplier = 0, shift = 0;
};

SumConstants constants_for(const PreparedTaps& taps, Form form);

}  // namespace sylvite::detail
