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
};

inline bool suits_filter(const ConvolveCall& call) {
  return !call.is_cuda && call.row_elements >= kLeastVectorRow &&
         call.taps.result == call.taps.source && call.taps.width * call.taps.height >= 9;
}

// So few products cost less than a line between two passes.
inline bool is_better_direct(const ConvolveCall& call) {
  return call.suits_direct_floats() && call.taps.width * call.taps.height <= 15;
}

constexpr std::array<ConvolveFilterPath, 3> kConvolveFilterPaths = {{
    {"convolve/as_box_blur",
     [](auto& call) {
       return call.is_integer() && (call.taps.nearest || call.taps.source != Type::s16) &&
              suits_filter(call) && is_mean(call.taps);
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
}};

}  // namespace sylvite::detail
