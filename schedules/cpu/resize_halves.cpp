#include "schedules/cpu/resize_halves.h"

#include "ops/resize_axis.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/fused/lanes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using detail::ResizeFilter;

Expr is_mean_of_pairs(const Resample::Axis& axis) {
  return i64(axis.from) == 2 * i64(axis.to) &&
         (axis.filter == static_cast<int>(ResizeFilter::linear) ||
          axis.filter == static_cast<int>(ResizeFilter::area));
}

// Down first and then along, as for any image that shrinks.
void write_halved_row(Code& code, const ResizeJob& job, const TileBlocking& blocking, int channels,
                      int pixels, const Expr& y) {
  const ResampleJob::Plane plane = job.source.plane(0);
  const Expr pitch = i64(plane.pitch);
  const Array top = code.point_to(UInt(8), plane.address + u64(2 * i64(y) * pitch));
  const Array to = code.point_to(UInt(8), row_of(job.dst.buffer, UInt(8), y).address());
  const int count = pixels * channels;
  write_row(code, to, job.dst.width, pixels, channels, [&](const Expr& x) {
    const Expr first = i64(x) * (2 * channels);
    for (int byte = 0; byte < 2 * count && blocking.prefetches; byte += kCacheLine) {
      for (const int rows : {2, 3})
        code.add(prefetch_of(top.name, top.type, first, rows * pitch + byte));
    }
    const Expr down = code.let(
        rounding_halving_add(top.load(first, 2 * count), top.load(first + pitch, 2 * count)));
    return rounding_halving_add(alternate_pixels(down, channels, 0),
                                alternate_pixels(down, channels, 1));
  });
}

}  // namespace

void resize_by_halves(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                      const Code::Body& otherwise) {
  if (job.source.type != UInt(8)) return otherwise();
  const Resample& how = job.source.how;
  const int vector_bytes = blocking.target.natural_vector_size(UInt(8));
  const auto in_task = [&](const Expr& tasks, const Expr& task) {
    const Expr first = code.let(share_start(task, tasks, job.dst.height));
    code.loop("row", share_start(task + 1, tasks, job.dst.height) - first, [&](const Expr& row) {
      for (int channels = 1; channels <= 4; ++channels) {
        code.when(job.source.channels == channels, [&] {
          const int pixels = channels == 3 ? 16 : vector_bytes / channels;
          write_halved_row(code, job, blocking, channels, pixels, first + row);
        });
      }
    });
  };
  const auto by_halves = [&] {
    const Expr elements = i64(how.across.from * job.source.channels) * how.down.from;
    const Expr tasks = code.let(i32(clamp(elements / blocking.task_elements, 1, kMostTasks)));
    code.loop(
        "task", tasks, [&](const Expr& task) { in_task(tasks, task); },
        Internal::ForType::Parallel);
  };
  code.when(
      is_mean_of_pairs(how.across) && is_mean_of_pairs(how.down) && job.dst.width >= vector_bytes,
      by_halves, otherwise);
}

}  // namespace sylvite::gen
