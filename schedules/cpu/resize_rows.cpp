#include "schedules/cpu/resize_rows.h"

#include "schedules/cpu/picked_cells.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kRingRows = 8, kPitch = PickedCells::kPitch;

class Rows {
 public:
  Rows(Code& code, const ResizeJob& job, const TileBlocking& blocking)
      : code_(code),
        job_(job),
        how_(job.source.how),
        blocking_(blocking),
        walk_(code, job.source, job.plan, blocking),
        channels_(job.source.channels),
        type_(job.source.type),
        sums_(code, type_, blocking.target),
        along_(code, job.source, blocking) {}

  Expr suits() const {
    const Resample::Axis& across = how_.across;
    // A tile of 16-bit elements holds twice the rows, so it wins where there is more to sum, or few
    // rows to repay the spreading of the weights.
    const Expr gains = type_.is_float() || (!how_.across_first && how_.down.to >= 128);
    return max(across.taps, how_.down.taps) > 1 && gains && along_.suits() &&
           how_.down.taps <= select(how_.across_first, kRingRows, kTapsInRun) &&
           i64(min(across.from, across.to)) * channels_ >= sums_.lanes();
  }

  void write() {
    walk_.for_each_strip(
        job_.dst.width, along_.strip_pixels(), [&](const Expr& left, const Expr& width) {
          spread_weights(left, width);
          walk_.for_each_band(job_.dst.height, max(length_, read_length_), kMostTasks,
                              [&](const RowWalk::Band& band) { write_band(left, band); });
        });
  }

 private:
  // Also finds how much of a source's row the strip reads, which is at least a step.
  void spread_weights(const Expr& left, const Expr& width) {
    along_.start_strip();
    walk_.for_each_column(left, width,
                          [&](const Expr& x, const auto& taps) { along_.add(x, taps); });
    length_ = code_.let(width * channels_);
    const auto [first, past] = along_.end_strip(length_);
    const Expr end = code_.let(max(past, sums_.lanes()));
    first_read_ = code_.let(min(first, end - sums_.lanes()));
    read_length_ = code_.let(end - first_read_);
  }

  // A pass down reads the source's rows or the ring's, and writes the line or the output.
  void sum_down(const WeightTable::Taps& taps, const Expr& most_taps, const Array& from,
                const Expr& pitch, const Expr& mask, const Array& to, const Expr& length,
                const Expr& source_ahead, const Expr& output_ahead) const {
    sums_.in_form_for(most_taps, [&](LineSums::Form form) {
      const WeightTable::Taps ready = sums_.ready(form, taps, how_.down.taps);
      for_each_step(code_, length, sums_.lanes(), [&](const Expr&, const Expr& first) {
        const auto load = [&](const Expr& y) {
          const Array row = from.from(i64(y & mask) * pitch);
          if (blocking_.prefetches)
            code_.add(prefetch_of(row.name, row.type, row.first + first, source_ahead));
          return row.load(first, sums_.lanes());
        };
        if (blocking_.prefetches) code_.add(prefetch_of(to.name, to.type, first, output_ahead));
        code_.add(to.store(first, sums_.sum(form, ready, 0, load)));
      });
    });
  }

  void write_band(const Expr& left, const RowWalk::Band& band) {
    // Picks read past both ends of the line. The ring follows it.
    constexpr int kLine = PickedCells::kMostRegisters * kPitch + 8 * PickedCells::kMostSpan;
    const Array memory = code_.allocate(type_, kLine + kRingRows * kPitch);
    const Array next_row = code_.allocate(Int(32), 1);
    code_.add(next_row.store(0, 0));
    walk_.for_each_row(band, [&](const Expr& row, const WeightTable::Taps& taps) {
      write_row(taps, row_of(job_.dst.buffer, type_, band.top + row).from(left * channels_),
                memory.from(16), memory.from(kLine), next_row);
    });
  }

  // If the rows come last, each of the source's is summed along into a ring, and a last turn sums
  // the ring. Otherwise one turn sums the source into the line, and that along.
  void write_row(WeightTable::Taps taps, const Array& output, const Array& line, const Array& ring,
                 const Array& next_row) {
    const ResampleJob::Plane plane = job_.source.plane(0);
    const Expr& has_ring = how_.across_first;
    const Array source = code_.point_to(type_, plane.address);
    const Expr first_new = code_.let(max(next_row.load(0), taps.first));
    const Expr new_rows =
        code_.let(select(has_ring, max(taps.first + taps.count - first_new, 0), 1));
    code_.add(next_row.store(0, first_new + new_rows));
    const Expr output_ahead = code_.let(i64(stride_of(job_.dst.buffer)) * type_.bytes());
    const Expr source_ahead =
        code_.let(i64(plane.pitch) * type_.bytes() * divided_up(how_.down.from, how_.down.to));
    const auto at = [&](const Expr& address) { return code_.point_to(type_, address); };
    code_.loop("turn", new_rows + i32(has_ring), [&, first = taps.first](const Expr& turn) {
      const Expr is_last = code_.let(turn == new_rows), copies = has_ring && !is_last;
      taps.first = code_.let(select(copies, first_new + turn, first));
      const Expr is_in_place = code_.let(copies && may_read_in_place(taps.first));
      code_.when(!is_in_place, [&] {
        sum_down(taps, select(copies, 1, how_.down.taps),
                 at(select(is_last, ring.address(), source.from(first_read_).address())),
                 code_.let(select(is_last, i64(kPitch), i64(plane.pitch))),
                 code_.let(select(is_last, kRingRows - 1, -1)),
                 at(select(is_last, output.address(), line.address())),
                 code_.let(select(is_last, length_, read_length_)),
                 code_.let(select(is_last, 0, source_ahead)),
                 code_.let(select(is_last, output_ahead, 0)));
      });
      code_.when(!is_last, [&] {
        const Array slot = ring.from((taps.first & (kRingRows - 1)) * kPitch);
        const Array row = source.from(i64(taps.first) * plane.pitch);
        along_.resample(
            {at(select(is_in_place, row.address(), line.from(0 - first_read_).address())),
             at(select(has_ring, slot.address(), output.address())),
             code_.let(select(is_in_place, source_ahead, 0)),
             code_.let(select(has_ring, 0, output_ahead))});
      });
    });
  }

  // Whether all that the pass along reads past a strip's ends is still the source's own.
  Expr may_read_in_place(const Expr& y) const {
    const Expr before = along_.read_before(), after = along_.read_after();
    const Expr length = how_.across.from * channels_;
    const Expr is_joined = job_.source.plane(0).pitch == length && length >= after;
    return (first_read_ >= before || (is_joined && y > 0)) &&
           (length - first_read_ - read_length_ >= after || (is_joined && y + 1 < how_.down.from));
  }

  Code& code_;
  const ResizeJob& job_;
  const Resample& how_;
  const TileBlocking& blocking_;
  RowWalk walk_;
  Expr channels_;
  Type type_;
  LineSums sums_;
  PickedCells along_;
  Expr length_, first_read_, read_length_;  // Of a strip, in elements.
};

}  // namespace

void resize_by_rows(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                    const Code::Body& otherwise) {
  if (!PickedCells::runs_on(blocking.target, job.source.type)) return otherwise();
  Rows rows(code, job, blocking);
  code.when(rows.suits(), [&] { rows.write(); }, otherwise);
}

}  // namespace sylvite::gen
