#include "schedules/cpu/spaced_windows.h"

#include "schedules/cpu/pooled_rows.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/fused/lanes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

// A pixel's totals move as so many bytes, of which the next pixel overwrites any spare.
constexpr int kPixelBytes = 16;
constexpr int kWindowsTogether = 4;

class Builder {
 public:
  Builder(Code& code, const WindowArguments& in, const WindowBlocking& blocking, int vector_bytes)
      : code_(code),
        in_(in),
        combiner_(in.combiner),
        step_(vector_bytes / in.src.type().bytes()),
        capacity_(blocking.tile_elements),
        total_type_(combiner_.takes_divisor() ? combiner_.narrow().with_bits(32)
                                              : combiner_.narrow()),
        pixel_lanes_(kPixelBytes / total_type_.bytes()),
        apart_(code.let(in.x.stride * in.channels)) {
    const Expr spare = capacity_ - in.x.window * in.channels;
    segment_ = code.let(i32(u32(spare) / u32(apart_)) + 1);
  }

  // The line has room for a step that starts before a segment, and for windows after it.
  void write(const PooledRow& row) const {
    const Array line =
        code_.allocate(combiner_.narrow(), step_ + capacity_ + pixel_lanes_).from(step_);
    const Array totals =
        code_.allocate(total_type_, capacity_ + kWindowsTogether * pixel_lanes_ + step_);
    const Expr stride = i64(stride_of(row.src.name));
    const Array top = row.src.from(
        code_.let(i64(in_.src_row(row.volume, row.slices.first, row.rows.first)) * stride));
    const Expr divisor = code_.let(row.divisor * u32(in_.x.window));
    code_.loop("segment", divided_up(in_.x.outputs, segment_), [&](const Expr& index) {
      const Expr left = code_.let(index * segment_),
                 count = code_.let(min(in_.x.outputs - left, segment_));
      go_down(top, row.rows.count, code_.let(left * apart_), count, line);
      go_along(line, count, totals);
      const Array output =
          code_.point_to(row.output.type, row.output.from(i64(left * in_.channels)).address());
      write_row(code_, output, code_.let(count * in_.channels), step_ / 2, 1,
                [&](const Expr& first) {
                  return in_each_lane(
                      step_ / 2, {totals.load(first, step_ / 2), divisor},
                      [&](const Exprs& v) { return Exprs{combiner_.finish(v[0], v[1])}; })[0];
                });
    });
  }

 private:
  Array started_with_nothing(Type type, int lanes) const {
    return started(code_, each_repeated(cast(type, combiner_.identity()), lanes));
  }

  // `term` is of one lane.
  void add_to(const Array& total, const Expr& values,
              const std::function<Expr(const Expr&)>& term) const {
    const int lanes = values.type().lanes();
    const auto combined = [&](const Exprs& v) {
      return Exprs{combiner_.combine(v[0], term(v[1]))};
    };
    code_.add(total.store(0, in_each_lane(lanes, {total.load(0, lanes), values}, combined)[0]));
  }

  void go_down(const Array& top, const Expr& rows, const Expr& first, const Expr& windows,
               const Array& line) const {
    const Expr stride = i64(stride_of(top.name));
    const Expr length = (windows - 1) * apart_ + in_.x.window * in_.channels;
    const Expr last = code_.let(in_.x.size * in_.channels - step_ - first);
    const Expr ahead = code_.let(stride * in_.y.stride * top.type.bytes());
    code_.loop("step", divided_up(length, step_), [&](const Expr& step) {
      const Expr index = code_.let(i64(min(step * step_, last)));
      const Array total = started_with_nothing(line.type, step_);
      code_.loop("row", rows, [&](const Expr& y) {
        const Array cells = top.from(index + i64(first) + i64(y) * stride);
        code_.add(prefetch_of(cells.name, cells.type, cells.first, ahead));
        add_to(total, cells.load(0, step_), [&](const Expr& v) { return combiner_.term(v); });
      });
      code_.add(line.store(index, total.load(0, step_)));
    });
  }

  void go_along(const Array& line, const Expr& windows, const Array& totals) const {
    const Expr channels = i64(in_.channels), last = code_.let(i64(windows - 1) * i64(apart_));
    code_.loop("together", divided_up(windows, kWindowsTogether), [&](const Expr& step) {
      const Expr x = i64(step) * kWindowsTogether;
      std::vector<Array> own, starts;
      for (int i = 0; i < kWindowsTogether; ++i) {
        own.push_back(started_with_nothing(total_type_, pixel_lanes_));
        starts.push_back(line.from(code_.let(min((x + i) * i64(apart_), last))));
      }
      code_.loop("cell", in_.x.window, [&](const Expr& cell) {
        for (int i = 0; i < kWindowsTogether; ++i)
          add_to(own[i], starts[i].load(i64(cell) * channels, pixel_lanes_),
                 [&](const Expr& v) { return cast(total_type_, v); });
      });
      for (int i = 0; i < kWindowsTogether; ++i)
        code_.add(totals.store((x + i) * channels, own[i].load(0, pixel_lanes_)));
    });
  }

  Code& code_;
  const WindowArguments& in_;
  const Combiner& combiner_;
  int step_, capacity_;  // In elements: of the pass down, and of a line.
  Type total_type_;
  int pixel_lanes_;
  Expr apart_;    // The elements from one window to the next.
  Expr segment_;  // The windows that a line holds.
};

}  // namespace

Func write_spaced_windows(const WindowArguments& in, const WindowBlocking& blocking,
                          const Lowering& lowering) {
  Code code;
  const Builder builder(code, in, blocking, 2 * lowering.target().natural_vector_size(UInt(8)));
  return write_pooled_rows(code, in, blocking, lowering,
                           [&](const PooledRow& row) { builder.write(row); });
}

}  // namespace sylvite::gen
