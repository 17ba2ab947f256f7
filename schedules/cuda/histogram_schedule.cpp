#include "schedules/cuda/histogram_schedule.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"
#include "schedules/cuda/launch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 256, kMostBlocks = 1024;
// With more, a block adds straight to the output.
constexpr int kSharedCounters = 4096;

// A thread adds a run of pixels of one bin at once, or a flat image would have all wait for each
// other.
void count_channel(Code& code, const CountJob& job, const Expr& channel, const Expr& first,
                   const Expr& apart, const Divisor& rows,
                   const std::function<void(const Expr& index, const Expr& count)>& add) {
  const Expr pixels = u32(job.width) * u32(job.height);
  const Array run = code.allocate(Int(32), 2);
  const auto end_run = [&](const Expr& next) {
    code.when(run.load(0) < job.counting.bins,
              [&] { add(run.load(0) * job.channels + channel, u32(run.load(1))); });
    code.add(run.store(0, next));
    code.add(run.store(1, 0));
  };
  code.add(run.store(0, job.counting.bins));
  code.add(run.store(1, 0));
  code.loop("pixel", select(first < pixels, i32((pixels - 1 - first) / apart) + 1, 0),
            [&](const Expr& i) {
              const Expr pixel = code.let(first + u32(i) * apart),
                         y = code.let(rows.quotient(pixel));
              const Expr x = code.let(i32(pixel - y * u32(job.width)));
              const Expr value = code.let(job.row(code, y).load(x * job.channels + channel));
              const Array bin = code.allocate(Int(32), 1);
              code.add(bin.store(0, job.counting.bin_of(value)));
              code.when(job.mask_address != 0, [&] {
                code.when(job.mask_row(code, y).load(x) == 0,
                          [&] { code.add(bin.store(0, job.counting.bins)); });
              });
              code.when(bin.load(0) != run.load(0), [&] { end_run(bin.load(0)); });
              code.add(run.store(1, run.load(1) + 1));
            });
  end_run(0);
}

}  // namespace

void HistogramSchedule::write(Code& code, const CountJob& job, const Target&) const {
  const Workers workers = workers_in_blocks(code, kThreads);
  const Expr counters = code.let(job.counting.bins * job.channels);
  workers.launch(divided_up(counters, kThreads), 0, [&](const Worker& worker) {
    const Expr index = worker.block * kThreads + worker.number;
    code.when(index < counters, [&] { code.add(job.counts.store(index, u32(0))); });
  });
  const Expr pixels = i64(job.width) * job.height,
             shared = code.let(select(counters <= kSharedCounters, counters, 0));
  const Expr blocks = code.let(i32(min(pixels / (kThreads * thread_pixels_) + 1, kMostBlocks)));
  const Divisor rows(max(job.width, 1));
  workers.launch(blocks, 4 * kSharedCounters, [&](const Worker& worker) {
    const Array own{worker.memory, UInt(32)};
    workers.share(code, worker, shared, [&](const Expr& i) { code.add(own.store(i, u32(0))); });
    workers.wait();
    const auto add = [&](const Expr& index, const Expr& count) {
      code.when(
          shared > 0, [&] { add_atomically(code, own, index, count); },
          [&] { add_atomically(code, job.counts, index, count); });
    };
    code.loop("channel", job.channels, [&](const Expr& channel) {
      count_channel(code, job, channel, u32(worker.block * kThreads + worker.number),
                    u32(blocks * kThreads), rows, add);
    });
    workers.wait();
    workers.share(code, worker, shared,
                  [&](const Expr& i) { add_atomically(code, job.counts, i, own.load(i)); });
  });
}

void HistogramSchedule::write_alone(Code& code, const Code::Body& body) {
  launch_blocks(code, 1, 1, 0, [&](const Launched&) { body(); });
}

}  // namespace sylvite::gen
