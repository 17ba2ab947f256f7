#include "ops/extremes.h"

#include <algorithm>

#include "core/checks.h"
#include "core/failure.h"

namespace sylvite::detail {

// Each band is a quarter as tall as all before it, so there are few, and the last reads little that
// was not needed. Bands so small that the call is most of their cost grow faster.
Status run_until_saturated(const Fold& fold, FoldKernel definition, Call& call, void* out) {
  if (call.context.warm_up) return {};
  constexpr int64_t kFirstBytes = 1024;
  const ImageView& src = fold.src;
  const auto rows_in = [row = used_row_bytes(src)](int64_t bytes) {
    return bytes <= row ? 1 : (bytes - 1) / row + 1;
  };
  const int64_t values = int64_t{1} << (8 * size_of(src.type())), height = src.height();
  const int64_t least_rows = rows_in(std::max(values / 2, kFirstBytes));
  auto* const range = static_cast<double*>(out);
  for (int64_t y = 0, rows = least_rows; y < height; y += rows,
               rows = std::max({y / 4, least_rows, std::min(4 * y, rows_in(16 * kFirstBytes))})) {
    if (8 * y > height) rows = height - y;
    const ImageView band = src.region({0, y, src.width(), std::min(rows, height - y)});
    std::array<double, 2> own = {};
    SYLVITE_TRY(run_fold({fold.op, fold.statistic, fold.kernels, fold.channels, band, fold.mask},
                         definition, call, own.data()));
    range[0] = y == 0 ? own[0] : std::min(range[0], own[0]);
    range[1] = y == 0 ? own[1] : std::max(range[1], own[1]);
    if (range[1] - range[0] == static_cast<double>(values - 1)) break;
  }
  return {};
}

Status run_without_places(const Fold& fold, FoldKernel located, Call& call, void* out) {
  if (call.context.warm_up) return {};
  FoldValues values = {};
  SYLVITE_TRY(run_fold(fold, located, call, values.data()));
  std::copy_n(values.begin(), 2, static_cast<double*>(out));
  return {};
}

}  // namespace sylvite::detail
