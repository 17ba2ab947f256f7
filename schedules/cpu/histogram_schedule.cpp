#include "schedules/cpu/histogram_schedule.h"

#include "generators/pipeline/expressions.h"
#include "ops/filter_limits.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/fused/lanes.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kMostTasks = 64, kChunkPixels = 768;
// A count waits for the last one of the same counter. So neighbouring pixels take turns between
// copies of a table, while those fit the nearest cache.
constexpr int kCopies = 4, kMostCopiedCounters = 8192;
// Bytes are counted as they are, in turn between so many tables that each has one channel. The
// tables are spaced so that no two share the low bits of their addresses.
constexpr int kByteTables = 12, kByteTableSize = 256 + 16;
constexpr int kMostCounters = detail::kMostBins + 16;

using ChunkBody = std::function<void(const Expr& y, const Expr& x, const Expr& pixels)>;
using ForEachChunk = std::function<void(const ChunkBody&)>;

void clear(Code& code, const Array& counters, const Expr& count) {
  code.loop("cleared", divided_up(count, 16), [&](const Expr& i) {
    code.add(counters.store(i * 16, Internal::make_zero(UInt(32, 16))));
  });
}

void increase(Code& code, const Array& counters, const Expr& index, const Expr& by) {
  const Expr place = code.let(index);
  code.add(counters.store(place, counters.load(place) + by));
}

// `body` is also given each index's place among those that are written out together.
void in_turns(Code& code, const Expr& count, int turns,
              const std::function<void(const Expr&, int)>& body) {
  const Expr whole = code.let(count / turns);
  code.loop("turns", whole, [&](const Expr& round) {
    for (int i = 0; i < turns; ++i) body(i64(round) * turns + i, i);
  });
  for (int i = 0; i < turns - 1; ++i)
    code.when(whole * turns + i < count, [&] { body(i64(whole) * turns + i, i); });
}

void count_bytes(Code& code, const CountJob& job, const Array& tables, const ForEachChunk& chunks) {
  clear(code, tables, kByteTables * kByteTableSize);
  chunks([&](const Expr& y, const Expr& x, const Expr& pixels) {
    const Array bytes = job.row(code, y).from(i64(x * job.channels));
    in_turns(code, pixels * job.channels, kByteTables, [&](const Expr& i, int turn) {
      increase(code, tables.from(turn * kByteTableSize), i64(bytes.load(i)), 1);
    });
  });
  code.loop("table", kByteTables - job.channels, [&](const Expr& turn) {
    const Array last = tables.from(code.let((kByteTables - 1 - turn) * kByteTableSize));
    const Array earlier = last.from(job.channels * -kByteTableSize);
    code.loop("merged", 256 / 16, [&](const Expr& i) {
      code.add(earlier.store(16 * i, earlier.load(16 * i, 16) + last.load(16 * i, 16)));
    });
  });
  code.loop("value", 256, [&](const Expr& value) {
    const Expr bin = code.let(job.counting.bin_of(u8(value)));
    code.loop("channel", select(bin < job.counting.bins, job.channels, 0),
              [&](const Expr& channel) {
                add_atomically(code, job.counts, bin * job.channels + channel,
                               tables.load(channel * kByteTableSize + value));
              });
  });
}

// Returns whether each channel has the same bin at every pixel.
Expr find_bins(Code& code, const CountJob& job, const Array& from, const Expr& count,
               const Array& bins, int lanes) {
  const Array padded = code.allocate(job.type, lanes);
  code.when(count < lanes, [&] { copy_few(code, from, padded, count); });
  const Array values =
      code.point_to(job.type, select(count < lanes, padded.address(), from.address()));
  code.loop("step", divided_up(count, lanes), [&](const Expr& step) {
    const Expr first = code.let(max(min(step * lanes, count - lanes), 0));
    code.add(bins.store(
        first, in_each_lane(lanes, {values.load(first, lanes)},
                            [&](const Exprs& v) { return Exprs{job.counting.bin_of(v[0])}; })[0]));
  });
  const Expr pairs = count - job.channels;
  const Expr may_be_flat = code.let(pairs >= lanes && bins.load(0) == bins.load(max(pairs, 0)));
  const Array changes = code.allocate(Int(32), lanes);
  code.add(changes.store(0, Internal::make_zero(Int(32, lanes))));
  code.loop("step", select(may_be_flat, divided_up(pairs, lanes), 0), [&](const Expr& step) {
    const Array some = bins.from(code.let(min(step * lanes, pairs - lanes)));
    code.add(changes.store(
        0, changes.load(0, lanes) | (some.load(0, lanes) ^ some.load(job.channels, lanes))));
  });
  return code.let(may_be_flat && Internal::VectorReduce::make(Internal::VectorReduce::Max,
                                                              changes.load(0, lanes), 1) == 0);
}

// Of so many channels from `first`. Each table has one more counter, for what is in no bin.
void count_bins(Code& code, const CountJob& job, const Array& tables, const Expr& first,
                const Expr& channels, const ForEachChunk& chunks, int lanes) {
  const Expr size = code.let(job.counting.bins + 1);
  const Expr copies =
      code.let(select(kCopies * channels * size <= kMostCopiedCounters, kCopies, 1));
  const Expr apart = code.let(i64(select(copies > 1, size, 0))), step = code.let(i64(job.channels));
  clear(code, tables, copies * channels * size);
  chunks([&](const Expr& y, const Expr& x, const Expr& pixels) {
    const Array bins = code.allocate(Int(32), 4 * kChunkPixels);
    const Array mask = job.mask_row(code, y).from(i64(x));
    const Expr is_flat = find_bins(code, job, job.row(code, y).from(x * job.channels),
                                   code.let(pixels * job.channels), bins, lanes);
    code.loop("channel", channels, [&](const Expr& channel) {
      const Array own = tables.from(code.let(i64(channel * copies * size))),
                  found = bins.from(code.let(i64(first + channel)));
      const auto count = [&](const std::function<Expr(const Expr&)>& weight) {
        in_turns(code, pixels, kCopies, [&](const Expr& i, int turn) {
          increase(code, own.from(turn * apart), i64(found.load(i * step)), weight(i));
        });
      };
      const auto selected = [&](const Expr& i) { return u32(mask.load(i) != 0); };
      const auto count_flat = [&] {
        const Array total = code.allocate(UInt(32), 1);
        code.add(total.store(0, select(job.mask_address == 0, u32(pixels), 0)));
        code.loop("pixel", select(job.mask_address == 0, 0, pixels),
                  [&](const Expr& i) { increase(code, total, 0, selected(i)); });
        increase(code, own, i64(found.load(0)), total.load(0));
      };
      code.when(is_flat, count_flat, [&] {
        code.when(
            job.mask_address == 0, [&] { count([](const Expr&) { return u32(1); }); },
            [&] { count(selected); });
      });
    });
  });
  code.loop("table", channels * copies, [&](const Expr& table) {
    const Expr channel = code.let(first + table / copies);
    code.loop("bin", job.counting.bins, [&](const Expr& bin) {
      add_atomically(code, job.counts, bin * job.channels + channel,
                     tables.load(table * size + bin));
    });
  });
}

}  // namespace

// Where the channels' tables would not fit the stack together, each channel has tasks of its own.
void HistogramSchedule::write(Code& code, const CountJob& job, const Target& target) const {
  const Expr counters = code.let(job.counting.bins * job.channels);
  code.loop("cleared", counters, [&](const Expr& i) { code.add(job.counts.store(i, u32(0))); });
  const Expr groups = code.let(select(counters + job.channels > kMostCounters, job.channels, 1));
  const Expr in_row = code.let(u64(divided_up(job.width, kChunkPixels))),
             all = code.let(in_row * u64(job.height));
  const Expr by_work =
      i64(job.width * job.channels) * job.height / max(task_kiloelements_ * 1024, 15 * counters);
  const Expr parts = code.let(i32(clamp(by_work / 2 * 2, 1, kMostTasks)));
  const auto in_task = [&](const Expr& task) {
    const Expr part = code.let(u64(task / groups)), begin = code.let(part * all / u64(parts));
    const ForEachChunk chunks = [&](const ChunkBody& body) {
      code.loop("chunk", i32((part + 1) * all / u64(parts) - begin), [&](const Expr& i) {
        const Expr chunk = u32(begin) + u32(i), y = code.let(chunk / u32(in_row));
        const Expr x = code.let(i32(chunk - y * u32(in_row)) * kChunkPixels);
        body(y, x, code.let(min(job.width - x, kChunkPixels)));
      });
    };
    const Array tables = code.allocate(UInt(32), kMostCounters);
    const auto by_bins = [&] {
      count_bins(code, job, tables, code.let(task % groups), code.let(job.channels / groups),
                 chunks, target.natural_vector_size(UInt(16)));
    };
    if (job.type != UInt(8)) return by_bins();
    code.when(
        job.mask_address == 0 && groups == 1, [&] { count_bytes(code, job, tables, chunks); },
        by_bins);
  };
  code.loop("task", parts * groups, in_task, Internal::ForType::Parallel);
}

void HistogramSchedule::write_levels(Code& code, const Array& counts, const Expr& bins,
                                     const std::function<void(const LevelLoops&)>& body) {
  const auto for_each = [&](const LevelLoops::Body& each) {
    const Array count = started(code, i64(0)), sum = started(code, i64(0));
    code.loop("level", bins, [&](const Expr& level) {
      const Expr own = code.let(i64(counts.load(level)));
      code.add(count.store(0, count.load(0) + own));
      code.add(sum.store(0, sum.load(0) + own * level));
      each(i64(level), own, {count.load(0), sum.load(0)});
    });
    return Tally{code.let(count.load(0)), code.let(sum.load(0))};
  };
  const auto in_order = [](const Expr& level, const Expr& value, const LevelLoops::Taker& take) {
    take(level, value);
  };
  body({for_each, in_order, Internal::const_true()});
}

}  // namespace sylvite::gen
