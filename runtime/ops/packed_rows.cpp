#include "ops/packed_rows.h"

#include <algorithm>
#include <cstring>

#include "core/checks.h"
#include "ops/bands.h"

namespace sylvite::detail {
namespace {

constexpr int64_t kBandPixels = 1024, kLeastTaskBands = 16;

Status run_band(const PackedJob& job, const Call& call, int64_t top, int64_t rows) {
  const int64_t pixels = rows * job.dst.width(), width = std::max<int64_t>(pixels, job.least_width);
  // Rows that already lie end to end need no copy.
  const auto needs_copy = [&](const ImageView& view) { return pixels < width || !is_dense(view); };
  const auto joined = [&](const ImageView& view, char* spare) {
    return MutableImageView(needs_copy(view) ? spare : row_of(view, top), view.type(),
                            {width, 1, view.channels()});
  };
  alignas(64) char spare_inputs[3][8 * kBandPixels], spare_output[16 * kBandPixels];
  PackedInputs inputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const ImageView& view = job.inputs[i];
    if (view.empty()) continue;
    inputs[i] = joined(view, spare_inputs[i]);
    if (!needs_copy(view)) continue;
    const int64_t bytes = used_row_bytes(view);
    for (int64_t y = 0; y < rows; ++y)
      std::memcpy(spare_inputs[i] + y * bytes, row_of(view, top + y), bytes);
    std::memset(spare_inputs[i] + rows * bytes, 0, used_row_bytes(inputs[i]) - rows * bytes);
  }
  SYLVITE_TRY(job.run(job.user, call, inputs, joined(job.dst, spare_output)));
  const int64_t bytes = used_row_bytes(job.dst);
  for (int64_t y = 0; y < rows && needs_copy(job.dst); ++y)
    std::memcpy(row_of(job.dst, top + y), spare_output + y * bytes, bytes);
  return {};
}

}  // namespace

Status run_packed(const PackedJob& job, const Call& call) {
  const int64_t height = job.dst.height(), rows = kBandPixels / job.dst.width();
  return run_bands(call, (height - 1) / rows + 1, kLeastTaskBands,
                   [&](const Call& own, int64_t band) {
                     return run_band(job, own, band * rows, std::min(rows, height - band * rows));
                   });
}

}  // namespace sylvite::detail
