#include "schedules/cpu/sparse_windows.h"

#include "ops/resize_axis.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kGroup = detail::kOutputsInGroup, kMostRows = 4;
constexpr int kMostElements = 16;  // Of a window: four pixels of any kind.

// A window is moved as the narrowest vector that holds it.
std::vector<int> moved_lengths(Type type) {
  std::vector<int> lengths;
  for (int length = kLaneBytes / type.bytes(); length <= kMostElements; length *= 2)
    lengths.push_back(length);
  return lengths;
}

}  // namespace

// Copying a window costs about as much as summing and transposing ten bytes that are not needed.
Expr has_sparse_windows(const ResampleJob& job) {
  const ResampleJob::Plane plane = job.plane(0);
  const Resample::Axis& across = job.how.across;
  const Expr pixel_bytes = plane.step * job.type.bytes();
  return job.planes == 1 && plane.shift_x == 0 &&
         (job.how.across_first || job.how.down.taps <= kMostRows) &&
         across.taps <= kMostElements / plane.step &&
         (i64(across.from) - i64(across.taps) * across.to) * i64(pixel_bytes) >=
             10 * i64(across.to);
}

SparseWindows::SparseWindows(Code& code, const ResampleJob& job, const Tile& tile,
                             const Expr& is_sparse, const Expr& length)
    : code_(code), job_(job), tile_(tile) {
  Expr moved = kMostElements;
  for (const int one : moved_lengths(job.type))
    moved = min(moved, select(window_elements(job) <= one, one, kMostElements));
  moved_ = code.let(Internal::simplify(moved));
  const Array count = code.allocate(Int(32), 1);
  code.add(count.store(0, 0));
  const Expr groups = select(is_sparse && tile.x % kGroup == 0, tile.width / kGroup, 0);
  code.loop("group", groups, [&](const Expr& group) {
    const Expr last = tile.across.firsts_from(tile.x + group * kGroup).load(kGroup - 1);
    const Expr fits = last * job.plane(0).step <= length - moved_;
    code.add(count.store(0, count.load(0) + select(fits, kGroup, 0)));
  });
  grouped_ = code.let(count.load(0));
}

void SparseWindows::copy(const Array& from, const Array& to, const Expr& ahead) const {
  const Expr step = job_.plane(0).step;
  const Expr window = code_.let(i64(window_elements(job_))), pixel = code_.let(i64(step));
  for (const int length : moved_lengths(job_.type)) {
    code_.loop("group", select(moved_ == length, grouped_ / kGroup, 0), [&](const Expr& group) {
      const Array firsts = tile_.across.firsts_from(tile_.x + group * kGroup);
      for (int i = 0; i < kGroup; ++i) {
        const Expr first = code_.let(i64(firsts.load(i)) * pixel);
        if (ahead.defined() && (i % 2 == 0 || length * job_.type.bytes() > kLaneBytes))
          code_.add(prefetch_of(from.name, job_.type, first + ahead, 0));
        code_.add(to.store(i64(group * kGroup + i) * window, from.load(first, length)));
      }
    });
  }
  code_.loop("window", tile_.width - grouped_, [&](const Expr& i) {
    const WeightTable::Taps taps = tile_.across.at(tile_.x + grouped_ + i);
    code_.loop("element", taps.count * step, [&](const Expr& element) {
      code_.add(
          to.store(i64(grouped_ + i) * window + element, from.load(taps.first * pixel + element)));
    });
  });
}

}  // namespace sylvite::gen
