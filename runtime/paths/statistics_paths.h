#pragma once

#include <array>

#include "core/checks.h"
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

inline bool has_even_channels(const Fold& fold) {
  return channels_seen(fold) % 2 == 0;
}

inline bool has_three_channels(const Fold& fold) {
  return channels_seen(fold) == 3;
}

inline bool may_saturate_early(const Fold& fold) {
  const ImageView& src = fold.src;
  return fold.is_range && !src.device().is_cuda() && !fold.mask && size_of(src.type()) <= 2 &&
         src.width() * src.height() >= 1 << 16;
}

// Its kernels read whole vectors, of which the narrowest have 16 bytes.
inline bool has_rows_of_vectors(const Fold& fold) {
  return !fold.src.device().is_cuda() && !fold.src.empty() && used_row_bytes(fold.src) >= 16;
}

inline bool wants_places(const Fold& fold) {
  return !fold.is_range && has_rows_of_vectors(fold);
}

// Under a mask, the definition's step is several vectors, and it reads a shorter row one by one.
inline bool has_short_masked_rows(const Fold& fold) {
  return fold.is_range && fold.mask && has_one_channel(fold) && has_rows_of_vectors(fold) &&
         used_row_bytes(fold.src) < 256 && !(is_dense(fold.src) && is_dense(*fold.mask));
}

constexpr std::array<StatisticsPath, 6> kStatisticsPaths = {{
    {"statistics/one_channel", has_one_channel, &FoldKernels::one_channel, run_fold},
    {"mean_std_dev/even_channels", has_even_channels, &FoldKernels::even_channels, run_fold},
    {"mean_std_dev/three_channels", has_three_channels, &FoldKernels::three_channels, run_fold},
    {"min_max/until_saturated", may_saturate_early, &FoldKernels::definition, run_until_saturated},
    {"min_max/by_chunks", has_short_masked_rows, &FoldKernels::by_chunks, run_without_places},
    {"min_max_loc/by_chunks", wants_places, &FoldKernels::by_chunks, run_fold},
}};

}  // namespace sylvite::detail
