// Works out, from the taps and the scale, the narrowest arithmetic that is exact.
#pragma once

#include <array>
#include <cstdint>

#include "sylvite/convolve.h"

namespace sylvite::detail {

constexpr int kMaxTaps = 31;
constexpr int kTapsStride = kMaxTaps + 3;
constexpr int kByteTapsStride = 4 * kTapsStride;

// Form::bytes depends on the ISA, so it is chosen on each call. See generators/convolve/convolve.h
// and division.h for these and for the fields below.
enum class Form { full, separable, full16, separable16, mixed };

struct PreparedTaps {
  Form form = Form::full;
  int width = 0;
  int height = 0;
  int across_start = 0;
  int start = 0;
  // Under separable16: whether the magnitudes of the taps along total at most 127.
  bool may_pair_bytes = false;

  int scale = 1;
  bool nearest = false;
  bool in_float = false;
  bool by_shift = false;
  bool is_unsigned = false;
  bool may_saturate = true;
  float inverse = 1;
  float grid = 0x1.8p23F;
  uint32_t multiplier = 0;
  uint32_t shift = 0;

  size_t table_bytes = 0;  // The part of the table that is set; a multiple of 4.
  union {
    std::array<int16_t, size_t{kMaxTaps} * kTapsStride> integers;
    std::array<float, size_t{kMaxTaps} * kTapsStride> floats;
  } table;

  // Full taps of u8 input that each fit a byte also have this table, for Form::bytes.
  bool has_bytes = false;
  int total = 0;
  std::array<int8_t, size_t{kMaxTaps / 4 + 1} * kByteTapsStride> bytes;
};

// The views and options have been checked. `narrow` is whether the 16-bit forms may be chosen.
// Fails if a sum could leave 32 bits.
Status prepare_taps(const char* op, const ImageView& taps, Type source, Type result,
                    const ConvolveOptions& options, bool narrow, PreparedTaps& prepared);

}  // namespace sylvite::detail
