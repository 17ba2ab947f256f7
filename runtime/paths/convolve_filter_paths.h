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

constexpr std::array<ConvolveFilterPath, 2> kConvolveFilterPaths = {{
    {"convolve/as_box_blur",
     [](auto& call) {
       return call.is_integer() && call.taps.nearest && suits_filter(call) && is_mean(call.taps);
     },
     convolve_by_box},
    {"convolve/as_separable",
     [](auto& call) {
       const bool is_small = call.suits_direct_floats() && call.taps.width * call.taps.height <= 15;
       return !call.is_integer() && !is_small && suits_filter(call) && has_real_factors(call.taps);
     },
     convolve_by_factors},
}};

}  // namespace sylvite::detail
