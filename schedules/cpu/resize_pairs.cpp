#include "schedules/cpu/resize_pairs.h"

#include "schedules/cpu/picked_pairs.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kPitch = PickedPairs::kSlots + PickedPairs::kSpareSlots;

PickedPairs::Layout layout_of(const ResampleJob& job) {
  const Expr& channels = job.channels;
  return {0,
          0,
          channels,
          job.how.across.from * channels,
          {0, 1, 2, channels - 1},
          min(channels - 1, 2)};
}

class Builder {
 public:
  Builder(Code& code, const ResizeJob& job, const TileBlocking& blocking)
      : code_(code),
        job_(job),
        how_(job.source.how),
        blocking_(blocking),
        walk_(code, job.source, job.plan, blocking),
        pairs_(code, how_, layout_of(job.source), PickedPairs::Table::allocate(code, kPitch),
               blocking) {}

  void write() {
    const Expr most = PickedPairs::kSlots >> u32(layout_of(job_.source).slot_shift);
    walk_.for_each_strip(job_.dst.width, most, [&](const Expr& left, const Expr& width) {
      pairs_.start_strip(width);
      walk_.for_each_column(left, width,
                            [&](const Expr& x, const auto& taps) { pairs_.add(x, taps); });
      walk_.for_each_band(job_.dst.height, 2 * width * job_.source.channels, kMostTasks,
                          [&](const RowWalk::Band& band) { write_band(left, width, band); });
    });
  }

 private:
  Array source_row(const Expr& y) const {
    const ResampleJob::Plane plane = job_.source.plane(0);
    return code_.point_to(UInt(8), plane.address + u64(i64(y) * plane.pitch));
  }

  // If the rows come last, the source's even ones go along into one line of a ring, and its odd
  // ones into the other.
  void write_band(const Expr& left, const Expr& width, const RowWalk::Band& band) {
    const Array slots = code_.allocate(Int(16), kPitch), ring = code_.allocate(UInt(8), 2 * kPitch);
    const Array next_row = started(code_, 0);
    const Expr& has_ring = how_.across_first;
    const Expr source_ahead =
        code_.let(i64(job_.source.plane(0).pitch) * max(how_.down.from / how_.down.to, 1));
    const Expr output_ahead = code_.let(i64(stride_of(job_.dst.buffer)));
    const auto in_ring = [&](const Expr& y) { return ring.from((y & 1) * kPitch); };
    walk_.for_each_row(band, [&](const Expr& row, const WeightTable::Taps& taps) {
      const Expr last = code_.let(taps.first + taps.count - 1);
      const Expr weight = code_.let(select(has_ring, 0, PickedPairs::weight_of(taps)));
      const Array output = row_of(job_.dst.buffer, UInt(8), band.top + row);
      const Array to = code_.point_to(UInt(8), output.from(left * job_.source.channels).address());
      const Expr first = code_.let(max(next_row.load(0), taps.first));
      code_.loop("turn", select(has_ring, last + 1 - first, 1), [&](const Expr& turn) {
        pairs_.resample(source_row(first + turn), source_row(last), weight, width, 0, source_ahead,
                        slots);
        const Expr address = select(has_ring, in_ring(first + turn).address(), to.address());
        narrow(slots, width, code_.point_to(UInt(8), address),
               code_.let(select(has_ring, 0, output_ahead)));
      });
      code_.when(has_ring, [&] {
        code_.add(next_row.store(0, max(first, last + 1)));
        go_down(taps, in_ring, width * job_.source.channels, to, output_ahead);
      });
    });
  }

  void go_down(const WeightTable::Taps& taps, const std::function<Array(const Expr&)>& line,
               const Expr& length, const Array& to, const Expr& ahead) const {
    const LineSums sums(code_, UInt(8), blocking_.target);
    const WeightTable::Taps ready = sums.ready(2, taps, how_.down.taps);
    const auto blend = [&] {
      write_row(code_, to, code_.let(length), sums.lanes(), 1, [&](const Expr& first) {
        if (blocking_.prefetches) code_.add(prefetch_of(to.name, to.type, first, ahead));
        return sums.sum(2, ready, how_.down.bits,
                        [&](const Expr& y) { return line(y).load(first, sums.lanes()); });
      });
    };
    code_.when(taps.count == 1, [&] { copy_few(code_, line(taps.first), to, length); }, blend);
  }

  void narrow(const Array& slots, const Expr& width, const Array& to, const Expr& ahead) const {
    const int count = 2 * pairs_.lanes();
    const auto bytes = [&](const Expr& slot, const Expr& element) {
      if (blocking_.prefetches) code_.add(prefetch_of(to.name, to.type, element, ahead));
      return code_.let(saturating_cast(UInt(8, count), slots.load(slot, count)));
    };
    const auto of_three = [&](const Expr& x) { return without_spares(bytes(4 * x, 3 * x), 3); };
    code_.when(
        job_.source.channels == 3, [&] { write_row(code_, to, width, count / 4, 3, of_three); },
        [&] {
          write_row(code_, to, width * job_.source.channels, count, 1,
                    [&](const Expr& first) { return bytes(first, first); });
        });
  }

  Code& code_;
  const ResizeJob& job_;
  const Resample& how_;
  const TileBlocking& blocking_;
  RowWalk walk_;
  PickedPairs pairs_;
};

}  // namespace

void resize_by_pairs(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                     const Code::Body& otherwise) {
  if (job.source.type != UInt(8) || !PickedPairs::runs_on(blocking.target)) return otherwise();
  // A wide pixel that is only picked takes a load and a store, with no shuffle.
  const Resample& how = job.source.how;
  const Expr only_picks = how.across.taps == 1 && how.down.taps == 1 &&
                          (job.source.channels > 2 || how.across.from == how.across.to);
  code.when(
      PickedPairs::suits(how, layout_of(job.source)) && !only_picks,
      [&] { Builder(code, job, blocking).write(); }, otherwise);
}

}  // namespace sylvite::gen
