// The fast paths of `convolve` that run a filter's kernels. They are asked before its own.
#pragma once

#include <array>

#include "ops/convolve_by_filter.h"
#include "ops/filter_limits.h"
#include "paths/convolve_paths.h"

namespace sylvite::detail {

struct ConvolveFilterPath {
  const char* name;
  bool (*serves)(const ConvolveCall&);
  ConvolveByFilter run;
  bool is_own = false;  // Whether its kernels are built with convolve's, and not with the filters'.
};

// On CUDA, a second pass through shared memory costs as much as so many products. Those of u8 go in
// pairs.
inline bool suits_filter(const ConvolveCall& call, bool may_widen = false) {
  const int cells = call.taps.width * call.taps.height;
  const bool is_large = call.is_cuda ? cells > (call.taps.source == Type::u8 ? 49 : 9)
                                     : cells >= 9 && call.row_elements >= kLeastVectorRow;
  return is_large && (may_widen || call.taps.result == call.taps.source);
}

// A smaller box may run as taps, and only the box's own kernel gives s16 means of u8.
inline bool is_long_box(const ConvolveCall& call) {
  return std::max(call.taps.width, call.taps.height) > kMostBoxTaps;
}

// So few products cost less than a line between two passes.
inline bool is_better_direct(const ConvolveCall& call) {
  return call.suits_direct_floats() && call.taps.width * call.taps.height <= 15;
}

// Only for odd squares does a box need no such line.
inline bool suits_integer_box(const ConvolveCall& call) {
  const PreparedTaps& taps = call.taps;
  const bool has_even_side = taps.width % 2 == 0 || taps.height % 2 == 0;
  return !(has_even_side && call.may_pair_bytes() && call.suits_direct(7));
}

// A smaller one is the faster as factors, as any is on CUDA, and a longer row would take memory.
inline bool suits_real_box(const ConvolveCall& call) {
  return !call.is_cuda && call.taps.width + call.taps.height > 2 * (kMostBoxTaps + 1) &&
         fits_cpu_line(call.row_elements / call.channels, call.taps.width, call.channels,
                       sizeof(float));
}

constexpr std::array<ConvolveFilterPath, 4> kConvolveFilterPaths = {{
    {"convolve/as_box_blur",
     [](auto& call) {
       return suits_filter(call, is_long_box(call) && !call.is_cuda) &&
              (call.is_integer() ? suits_integer_box(call) : suits_real_box(call)) &&
              is_mean(call.taps);
     },
     convolve_by_box},
    {"convolve/as_separable",
     [](auto& call) {
       return !call.is_integer() && !is_better_direct(call) && suits_filter(call) &&
              has_real_factors(call.taps);
     },
     convolve_by_factors},
    {"convolve/smooth",
     [](auto& call) {
       return call.is_narrow() && !call.taps.fits_16_bits && suits_filter(call) &&
              has_smooth_factors(call.taps);
     },
     convolve_smoothly},
    {"convolve/factored",
     [](auto& call) {
       return call.is_cuda && call.is_integer() && suits_filter(call, true) &&
              has_whole_factors(call.taps);
     },
     convolve_by_whole_factors, true},
}};

}  // namespace sylvite::detail
