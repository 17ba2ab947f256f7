#pragma once

#include <array>

#include "ops/extremes.h"
#include "ops/fold.h"
#include "paths/paths.h"

namespace sylvite::detail {

struct StatisticsPath {
  const char* name;
  bool (*serves)(const Fold&);
  FoldFinder FoldKernels::* kernels;  // Those that it needs, which an op may not have.
  Status (*run)(const Fold&, FoldKernel, Call&, void* out);
};

inline bool has_one_channel(const Fold& fold) {
  return channels_seen(fold) == 1;
}

inline bool may_saturate_early(const Fold& fold) {
  const ImageView& src = fold.src;
  return fold.is_range && !src.device().is_cuda() && !fold.mask && size_of(src.type()) <= 2 &&
         src.width() * src.height() >= 1 << 16;
}

inline bool has_several_bands(const Fold& fold) {
  const ImageView& src = fold.src;
  const int64_t row = used_row_bytes(src);
  // Under a mask, the kernel for values alone is for any number of channels, and gains less.
  const int64_t least_kib = int64_t{row < 256 ? 48 : 160} * (fold.mask ? 4 : 1);
  return !src.device().is_cuda() && src.height() >= 64 && row * src.height() >= least_kib << 10;
}

constexpr std::array<StatisticsPath, 3> kStatisticsPaths = {{
    {"statistics/one_channel", has_one_channel, &FoldKernels::one_channel, run_fold},
    {"min_max/until_saturated", may_saturate_early, &FoldKernels::definition, run_until_saturated},
    {"min_max_loc/by_bands", has_several_bands, &FoldKernels::values_only, run_by_bands},
}};

}  // namespace sylvite::detail
