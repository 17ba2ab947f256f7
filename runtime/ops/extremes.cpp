#include "ops/extremes.h"

#include <algorithm>

#include "core/checks.h"
#include "core/failure.h"
#include "core/float_mode.h"
#include "core/thread_pool.h"

namespace sylvite::detail {
namespace {

constexpr int64_t kFirstBytes = 1024, kLeastSharedBytes = 512 << 10;
constexpr int kMostBands = 256;

// The least and greatest values, and where each first is.
struct Found {
  std::array<double, 6> values = {0, 0, -1, -1, -1, -1};
  bool is_empty = true;
};

// Beats it for the least (0) or the greatest (1).
bool beats(const Found& challenger, const Found& holder, int end) {
  const double a = challenger.values[end], b = holder.values[end];
  return !challenger.is_empty && (holder.is_empty || (end == 0 ? a < b : a > b));
}

class Search {
 public:
  Search(const Fold& fold, const Call& call)
      : fold_(fold),
        kernel_(fold.find(fold.kernels.definition)),
        call_(call),
        row_bytes_(used_row_bytes(fold.src)) {}

  // An 8- or 16-bit picture often holds both ends of its type's range, and then the rest of it
  // cannot matter. Each band is a quarter as tall as all before it, so there are few, and the last
  // reads little that was not needed. Bands so small that the call is most of their cost grow
  // faster.
  Found until_saturated() const {
    const int64_t values = int64_t{1} << (8 * size_of(fold_.src.type()));
    const int64_t height = fold_.src.height();
    Found best;
    const int64_t least_rows = rows_in(std::max(values / 2, kFirstBytes));
    const int64_t small_rows = rows_in(16 * kFirstBytes);
    for (int64_t y = 0, rows = least_rows; y < height;
         y += rows, rows = std::max({y / 4, least_rows, std::min(4 * y, small_rows)})) {
      if (8 * y > height) rows = height - y;
      merge(best, run(kernel_, y, std::min(rows, height - y), call_));
      if (is_saturated(best)) break;
    }
    return best;
  }

  // Tracking places halves the speed of narrow types. So each band gives only its values, and then
  // the first band that holds each extreme is searched for it.
  Found located() const {
    const int64_t height = fold_.src.height();
    const Found head = run(kernel_, 0, std::min(rows_in(kFirstBytes), height), call_);
    if (is_saturated(head)) return head;
    const int64_t rows = std::max(rows_in(band_bytes(fold_.src)), (height - 1) / kMostBands + 1);
    std::array<Found, kMostBands> bands;
    const auto count = static_cast<int>((height - 1) / rows + 1);
    Context alone = call_.context;
    alone.threads = 1;
    auto survey = [&](int band) {
      const int64_t y = band * rows;
      bands[band] = values_of(y, std::min(rows, height - y), {call_.op, alone, call_.device});
    };
    survey(0);
    alone.observer = {};  // It is told on the calling thread only.
    const int rest = is_saturated(bands[0]) ? 0 : count - 1;
    run_tasks(
        row_bytes_ * height < kLeastSharedBytes ? alone : call_.context, rest,
        [](void* each, int i) { (*static_cast<decltype(&survey)>(each))(i + 1); }, &survey);

    Found best;
    for (const int end : {0, 1}) {
      int first = 0;
      for (int band = 1; band <= rest; ++band)
        first = beats(bands[band], bands[first], end) ? band : first;
      if (!bands[first].is_empty) take(best, search_from(first * rows, bands[first], end), end);
    }
    return best;
  }

 private:
  int64_t rows_in(int64_t bytes) const {
    return bytes <= row_bytes_ ? 1 : (bytes - 1) / row_bytes_ + 1;
  }

  // The first piece from row `y` on that holds an extreme of `band`.
  Found search_from(int64_t y, const Found& band, int end) const {
    const int64_t height = fold_.src.height();
    Found found;
    for (int64_t rows = rows_in(4 * kFirstBytes); beats(band, found, end) && y < height;
         y += rows, rows += rows / 2 + 1) {
      found = run(kernel_, y, std::min(rows, height - y), call_);
    }
    return found;
  }

  bool is_saturated(const Found& found) const {
    const int bits = 8 * size_of(fold_.src.type());
    return bits <= 16 && found.values[1] - found.values[0] == (1 << bits) - 1;
  }

  static void take(Found& best, const Found& from, int end) {
    for (const int field : {end, 2 + 2 * end, 3 + 2 * end}) best.values[field] = from.values[field];
  }

  static void merge(Found& best, const Found& later) {
    for (const int end : {0, 1}) {
      if (beats(later, best, end)) take(best, later, end);
    }
    best.is_empty = best.is_empty && later.is_empty;
  }

  Found run(FoldKernel kernel, int64_t y, int64_t rows, Call call) const {
    const Rect area{0, y, fold_.src.width(), rows};
    const ImageView band = fold_.src.region(area);
    const std::optional<ImageView> mask =
        fold_.mask ? std::optional(fold_.mask->region(area)) : std::nullopt;
    const bool has_places = &kernel.kernel == &kernel_.kernel && !fold_.is_range;
    Found found;
    // A CPU kernel cannot fail.
    static_cast<void>(
        run_fold({fold_.op, fold_.statistic, fold_.kernels, fold_.channels, band, mask}, kernel,
                 call, found.values.data()));
    found.is_empty = has_places && found.values[2] < 0;
    for (const int field : {3, 5}) found.values[field] += static_cast<double>(y);
    return found;
  }

  // Two zeros may also mean that nothing was selected, which only the places tell.
  Found values_of(int64_t y, int64_t rows, const Call& call) const {
    const Found found = run(fold_.find(fold_.kernels.values_only), y, rows, call);
    const bool may_be_empty = fold_.mask || size_of(fold_.src.type()) > 2;
    return may_be_empty && found.values[0] == 0 && found.values[1] == 0
               ? run(kernel_, y, rows, call)
               : found;
  }

  const Fold& fold_;
  FoldKernel kernel_;
  const Call& call_;
  int64_t row_bytes_;
};

Status search_by(Found (Search::*method)() const, const Fold& fold, const Call& call, void* out) {
  if (call.context.warm_up) return {};
  const Found found = (Search(fold, call).*method)();
  std::copy_n(found.values.begin(), fold.statistic.output.value_count, static_cast<double*>(out));
  return {};
}

}  // namespace

Status run_until_saturated(const Fold& fold, FoldKernel, Call& call, void* out) {
  return search_by(&Search::until_saturated, fold, call, out);
}

Status run_by_bands(const Fold& fold, FoldKernel, Call& call, void* out) {
  SYLVITE_TRY(check_built(fold.op, fold.find(fold.kernels.definition).kernel, call.device));
  const DefaultFloatMode float_mode;  // Or subnormal extremes could compare as equal.
  return search_by(&Search::located, fold, call, out);
}

}  // namespace sylvite::detail
