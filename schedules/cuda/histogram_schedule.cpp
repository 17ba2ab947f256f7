#include "schedules/cuda/histogram_schedule.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"
#include "schedules/cuda/threads.h"
#include "schedules/fused/lanes.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 256, kWarps = kThreads / kWarp, kMostBlocks = 1024;
// With more, a block adds straight to the output.
constexpr int kSharedCounters = 4096;
constexpr int kBatch = 8;
constexpr int kByteValues = 256, kPieceBytes = 16;
// Most pieces of a shorter row would hang over its ends.
constexpr int kLeastPiecedRow = 4 * kPieceBytes;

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
  // A batch is loaded before any of it is counted. The last repeats a pixel, which it leaves out.
  const Expr own = code.let(select(first < pixels, i32((pixels - 1 - first) / apart) + 1, 0));
  code.loop("batch", divided_up(own, kBatch), [&](const Expr& batch) {
    Exprs xs, ys, values;
    for (int i = 0; i < kBatch; ++i) {
      const Expr pixel = code.let(first + u32(min(batch * kBatch + i, own - 1)) * apart);
      ys.push_back(code.let(rows.quotient(pixel)));
      xs.push_back(code.let(i32(pixel - ys[i] * u32(job.width))));
      values.push_back(held(code, job.row(code, ys[i]).load(xs[i] * job.channels + channel)));
    }
    const Array bins = code.allocate(Int(32), kBatch);
    for (int i = 0; i < kBatch; ++i)
      code.add(bins.store(
          i, select(batch * kBatch + i < own, job.counting.bin_of(values[i]), job.counting.bins)));
    code.when(job.mask_address != 0, [&] {
      for (int i = 0; i < kBatch; ++i) {
        const Expr is_left_out = job.mask_row(code, ys[i]).load(xs[i]) == 0;
        code.add(bins.store(i, select(is_left_out, job.counting.bins, bins.load(i))));
      }
    });
    for (int i = 0; i < kBatch; ++i) {
      code.when(bins.load(i) != run.load(0), [&] { end_run(bins.load(i)); });
      code.add(run.store(1, run.load(1) + 1));
    }
  });
  end_run(0);
}

// Counts each value of each channel, from aligned pieces of the rows. From Ampere on, the threads
// of a warp that add 1 to the same shared counter do so at once, so a flat image needs no runs.
void count_bytes(Code& code, const CountJob& job, const Array& counters, const Expr& first,
                 const Expr& apart, const Expr& pieces_in_row, const Divisor& rows) {
  const Expr length = job.width * job.channels, pieces = pieces_in_row * u32(job.height);
  const Expr own = select(first < pieces, i32((pieces - 1 - first) / apart) + 1, 0);
  code.loop("piece", own, [&](const Expr& turn) {
    const Expr piece = code.let(first + u32(turn) * apart), y = code.let(rows.quotient(piece));
    const Array row = job.row(code, y);
    const Expr start = code.let(i32(piece - y * pieces_in_row) * kPieceBytes -
                                i32(row.address() & (kPieceBytes - 1)));
    // 12 is a multiple of every number of channels.
    const Expr phase = code.let(i32(u32(start + 2 * 12) % 12));
    const auto counters_of = [&](const Expr& i) {
      return code.let((phase + i - pixel_of(phase + i, job.channels) * job.channels) * kByteValues);
    };
    const auto count = [&](const Expr& channel_start, const Expr& value) {
      add_atomically(code, counters, channel_start + i32(value), u32(1));
    };
    const auto whole = [&] {
      Array words = code.point_to(UInt(32), row.from(start).address());
      words.alignment = 4;
      const Expr loaded = code.let(words.load(0, 4));
      const auto byte = [&](int i) {
        return rearranged(loaded, 1, [=](int) { return i / 4; }) >> i % 4 * 8 & 255;
      };
      Exprs starts = {counters_of(0)};
      while (starts.size() < 12) {
        const Expr next = starts.back() + kByteValues;
        starts.push_back(code.let(select(next == job.channels * kByteValues, 0, next)));
      }
      for (int i = 0; i < kPieceBytes; ++i) count(starts[i % 12], byte(i));
    };
    const auto in_part = [&] {
      const Expr skipped = code.let(max(-start, 0));
      code.loop("byte", min(length - start, kPieceBytes) - skipped, [&](const Expr& i) {
        count(counters_of(skipped + i), row.load(start + skipped + i));
      });
    };
    code.when(start >= 0 && length - start >= kPieceBytes, whole, in_part);
  });
}

void write_by_bytes(Code& code, const CountJob& job, const Workers& workers, const Expr& blocks) {
  const Expr pieces_in_row = code.let(u32(divided_up(job.width * job.channels, kPieceBytes)) + 1);
  const Expr counters = code.let(kByteValues * job.channels);
  const Divisor rows(pieces_in_row);
  workers.launch(blocks, 4 * 4 * kByteValues, [&](const Worker& worker) {
    const Array own{worker.memory, UInt(32)};
    workers.share(code, worker, counters, [&](const Expr& i) { code.add(own.store(i, u32(0))); });
    workers.wait();
    count_bytes(code, job, own, u32(worker.block * kThreads + worker.number),
                u32(blocks * kThreads), pieces_in_row, rows);
    workers.wait();
    workers.share(code, worker, counters, [&](const Expr& i) {
      const Expr bin = code.let(job.counting.bin_of(u8(i)));
      code.when(bin < job.counting.bins, [&] {
        add_atomically(code, job.counts, bin * job.channels + i / kByteValues, own.load(i));
      });
    });
  });
}

void write_by_pixels(Code& code, const CountJob& job, const Workers& workers, const Expr& blocks) {
  const Expr counters = job.counting.bins * job.channels;
  const Expr shared = code.let(select(counters <= kSharedCounters, counters, 0));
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

// `carried` and the values of the threads up to this one. It then takes in those of all. Two calls
// in a row need their own `warp_totals`.
Expr running_sum(Code& code, const Expr& thread, const Expr& value, const Array& carried,
                 const Array& warp_totals) {
  Expr in_warp = code.let(value);
  for (int apart = 1; apart < kWarp; apart *= 2)
    in_warp = code.let(
        in_warp + select(lane_of(thread) >= apart, shuffled(code, "up", in_warp, apart), i64(0)));
  code.when(lane_of(thread) == kWarp - 1,
            [&] { code.add(warp_totals.store(warp_of(thread), in_warp)); });
  wait_for_block(code);
  const Array sum = started(code, carried.load(0) + in_warp);
  for (int warp = 0; warp < kWarps; ++warp) {
    const Expr total = held(code, warp_totals.load(warp));
    code.add(sum.store(0, sum.load(0) + select(warp < warp_of(thread), total, i64(0))));
    code.add(carried.store(0, carried.load(0) + total));
  }
  return sum.load(0);
}

}  // namespace

void HistogramSchedule::write(Code& code, const CountJob& job, const Target&) const {
  const Workers workers = workers_in_blocks(code, kThreads);
  const Expr counters = code.let(job.counting.bins * job.channels);
  workers.launch(divided_up(counters, kThreads), 0, [&](const Worker& worker) {
    const Expr index = worker.block * kThreads + worker.number;
    code.when(index < counters, [&] { code.add(job.counts.store(index, u32(0))); });
  });
  const auto blocks_for = [&](int thread_pixels) {
    const Expr pixels = i64(job.width) * job.height;
    return code.let(i32(min(pixels / (kThreads * thread_pixels) + 1, kMostBlocks)));
  };
  const auto by_pixels = [&] { write_by_pixels(code, job, workers, blocks_for(thread_pixels_)); };
  if (job.type != UInt(8)) return by_pixels();
  const Expr length = job.width * job.channels;
  code.when(
      job.mask_address == 0 && length >= kLeastPiecedRow && length <= INT32_MAX - 4 * kPieceBytes,
      [&] { write_by_bytes(code, job, workers, blocks_for(2 * thread_pixels_)); }, by_pixels);
}

// One block takes the levels in rounds, with a thread for each.
void HistogramSchedule::write_levels(Code& code, const Array& counts, const Expr& bins,
                                     const std::function<void(const LevelLoops&)>& body) {
  launch_blocks(code, 1, kThreads, 8 * (kThreads + 2 * kWarps), [&](const Launched& own) {
    const Array warp_totals{own.shared, Int(64), kThreads};
    const auto for_each = [&](const LevelLoops::Body& each) {
      const Array count = started(code, i64(0)), sum = started(code, i64(0));
      code.loop("round", bins / kThreads, [&](const Expr& round) {
        const Expr level = code.let(i64(round * kThreads + own.thread));
        const Expr pixels = code.let(i64(counts.load(level)));
        const Expr count_up_to = running_sum(code, own.thread, pixels, count, warp_totals);
        each(level, pixels,
             {count_up_to,
              running_sum(code, own.thread, pixels * level, sum, warp_totals.from(kWarps))});
      });
      return Tally{held(code, count.load(0)), held(code, sum.load(0))};
    };
    const auto in_order = [&](const Expr& level, const Expr& value, const LevelLoops::Taker& take) {
      const Array values{own.shared, value.type()};
      code.add(values.store(own.thread, value));
      wait_for_block(code);
      code.loop("level", kThreads,
                [&](const Expr& i) { take(level - own.thread + i, values.load(i)); });
    };
    body({for_each, in_order, own.thread == 0});
  });
}

}  // namespace sylvite::gen
