#include <algorithm>
#include <map>

#include "reference/filters.h"

namespace sylvite::test::reference {
namespace {

std::vector<Expected> histogram(const Pixels& src, const Pixels& mask,
                                const HistogramOptions& options) {
  const int channels = src.shape().channels;
  const double low = options.low.value_or(lowest(src.type())),
               high = options.high.value_or(highest(src.type()) + 1);
  std::vector<Expected> counts(options.bins * channels);
  for (int64_t i = 0; i < src.size(); ++i) {
    const bool is_in_range = src[i] >= low && src[i] < high;
    if (!is_in_range || (mask.size() > 0 && mask[i / channels] == 0)) continue;
    const auto bin =
        static_cast<int64_t>((src[i] - low) * static_cast<double>(options.bins) / (high - low));
    ++counts[std::min(bin, options.bins - 1) * channels + i % channels].value;
  }
  return counts;
}

// The variance is (sum * below - below_sum * pixels)^2 / (below * above), whose root's top is
// exact.
double otsu_level(const std::map<double, int64_t>& counts, int64_t pixels) {
  __int128 sum = 0, below_sum = 0;
  for (const auto& [value, count] : counts) sum += static_cast<int64_t>(value) * __int128{count};
  int64_t below = 0;
  double level = counts.begin()->first;
  long double best = 0;
  for (const auto& [value, count] : counts) {
    below += count;
    below_sum += static_cast<int64_t>(value) * __int128{count};
    if (below == pixels) break;
    const auto top = static_cast<long double>(sum * below - below_sum * pixels);
    const long double variance = top * top / (below * static_cast<long double>(pixels - below));
    if (variance > best * (1 + 0x1p-60L)) std::tie(best, level) = std::pair(variance, value);
  }
  return level;
}

}  // namespace

std::vector<Expected> counted(const Pixels& src, const Pixels& mask, const FilterJob& job) {
  if (job.op == FilterOp::histogram) return histogram(src, mask, job.counting);
  std::map<double, int64_t> counts;
  for (int64_t i = 0; i < src.size(); ++i) ++counts[src[i]];
  if (job.op == FilterOp::otsu_level) return {{otsu_level(counts, src.size())}};
  std::array<double, 256> table = {};
  const int64_t least = counts.empty() ? 0 : counts.begin()->second;
  int64_t above_least = -least;
  for (const auto& [value, count] : counts) {
    above_least += count;
    table[static_cast<size_t>(value)] =
        counts.size() == 1 ? value
                           : std::nearbyint(static_cast<double>(255 * above_least) /
                                            static_cast<double>(src.size() - least));
  }
  std::vector<Expected> expected(src.size());
  for (int64_t i = 0; i < src.size(); ++i) expected[i].value = table[static_cast<size_t>(src[i])];
  return expected;
}

}  // namespace sylvite::test::reference
