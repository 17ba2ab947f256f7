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

// What weights of a half give: a tie of u8 goes up, and one of 16 bits to the even number.
Expr mean_of(Code& code, const Expr& a, const Expr& b) {
  const Type type = a.type();
  if (type.is_float()) {
    const auto half = [](const Expr&) { return bits_of(Expr(0.5F)); };
    const auto value = [&](const Expr& tap) { return Exprs{Internal::is_const_zero(tap) ? a : b}; };
    return real_sums(code, type.element_of(), {a}, 2, half, value)[0];
  }
  const Expr up = code.let(rounding_halving_add(a, b));
  return type.bits() == 8 ? up : code.let(up - ((a ^ b) & up & Internal::make_one(type)));
}

// Down first and then along, as for any image that shrinks.
void write_halved_row(Code& code, const ResizeJob& job, const TileBlocking& blocking, int channels,
                      int pixels, const Expr& y) {
  const ResampleJob::Plane plane = job.source.plane(0);
  const Expr pitch = i64(plane.pitch);
  const Type type = job.source.type;
  const Array top = code.point_to(type, plane.address + u64(2 * i64(y) * pitch) * type.bytes());
  const Array to = code.point_to(type, row_of(job.dst.buffer, type, y).address());
  const int count = pixels * channels;
  write_row(code, to, job.dst.width, pixels, channels, [&](const Expr& x) {
    const Expr first = i64(x) * (2 * channels);
    for (int byte = 0; byte < 2 * count * type.bytes() && blocking.prefetches; byte += kCacheLine) {
      for (const int rows : {2, 3})
        code.add(prefetch_of(top.name, type, first, rows * type.bytes() * pitch + byte));
    }
    const Expr down = mean_of(code, code.let(top.load(first, 2 * count)),
                              code.let(top.load(first + pitch, 2 * count)));
    return mean_of(code, code.let(alternate_pixels(down, channels, 0)),
                   code.let(alternate_pixels(down, channels, 1)));
  });
}

}  // namespace

void resize_by_halves(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                      const Code::Body& otherwise) {
  const Resample& how = job.source.how;
  const int lanes = blocking.target.natural_vector_size(job.source.type);
  const auto step_for = [&](int channels) {
    if (channels != 3) return lanes / channels;
    // LLVM compares floats lane by lane where they fill only part of a vector.
    return job.source.type.is_float() ? lanes : 16 / job.source.type.bytes();
  };
  const Expr step =
      mux(job.source.channels - 1, {step_for(1), step_for(2), step_for(3), step_for(4)});
  const auto in_task = [&](const Expr& tasks, const Expr& task) {
    const Expr first = code.let(share_start(task, tasks, job.dst.height));
    code.loop("row", share_start(task + 1, tasks, job.dst.height) - first, [&](const Expr& row) {
      for (int channels = 1; channels <= 4; ++channels) {
        code.when(job.source.channels == channels, [&] {
          write_halved_row(code, job, blocking, channels, step_for(channels), first + row);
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
  code.when(is_mean_of_pairs(how.across) && is_mean_of_pairs(how.down) && job.dst.width >= step,
            by_halves, otherwise);
}

}  // namespace sylvite::gen
