// Van Herk's method. The windows of a run of as many outputs as a window is long all cross one
// boundary. Each is the rows from its own first to that boundary, and then the rest; so two running
// totals serve the whole run, and nothing is ever subtracted. The first is kept in the output.
#include "schedules/fused/filter_lines.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i64;
using ConciseCasts::u64;

// One turn of some columns. Their first turns go up from the boundary, and the rest down from it.
class Turn {
 public:
  Turn(Code& code, const FilterJob& job, const SeparableFilter& filter, const Columns& own)
      : code_(code),
        job_(job),
        filter_(filter),
        own_(own),
        length_(filter.rows.length),
        top_(code.let(own.run * length_)),
        outputs_(code.let(min(job.output_height - top_, length_))),
        first_row_(code.let(i64(top_) - filter.rows.anchor)),
        total_(code.allocate(own.total.type, own.lanes)) {}

  void write(const Expr& rows, const Expr& turns_up) const {
    const Expr goes_up = own_.turn < turns_up;
    const Expr done = code_.let((own_.turn - select(goes_up, 0, turns_up)) * rows);
    code_.add(total_.store(0, own_.total.load(0, own_.lanes)));
    code_.when(done == 0,
               [&] { code_.add(total_.store(0, each_repeated(nothing(), own_.lanes))); });
    const auto upwards = [&](const Expr& step) {
      const Expr i = code_.let(length_ - 1 - done - step);
      add(first_row_ + i, -rows);
      code_.when(i < outputs_, [&] {
        const Array row =
            code_.point_to(job_.type, row_of(job_.dst, job_.type, top_ + i).address());
        prefetch(row, -rows, i64(stride_of(job_.dst)) * job_.type.bytes());
        store(i, total());
      });
    };
    const auto downwards = [&](const Expr& step) {
      const Expr i = code_.let(done + step + 1), kept = output(i).load(0, own_.lanes);
      add(first_row_ + (length_ - 1 + i), rows);
      const Exprs upper = is_least() ? entered(kept) : Exprs{cast(total().type(), kept)};
      store(i, filter_.down.combined(upper, {total()})[0]);
    };
    code_.when(
        goes_up, [&] { code_.loop("upwards", min(length_ - done, rows), upwards); },
        [&] { code_.loop("downwards", min(outputs_ - 1 - done, rows), downwards); });
    code_.add(own_.total.store(0, total()));
  }

 private:
  bool is_least() const { return filter_.down.kind == Combining::least; }
  // The total of no cells. Unlike +0, -0 changes no term of a sum.
  Expr nothing() const {
    const Type type = total_.type;
    return is_least() ? type.max() : reinterpret(type, Int(type.bits()).min());
  }
  Expr total() const { return total_.load(0, own_.lanes); }
  Exprs entered(const Expr& values) const {
    return in_each_lane(own_.lanes, {values}, filter_.down.enter);
  }
  Array output(const Expr& i) const {
    return row_of(job_.dst, job_.type, top_ + i).from(own_.first);
  }

  // What the next turn will need; or the next step, where one turn takes all of the rows.
  void prefetch(const Array& row, const Expr& rows_later, const Expr& pitch) const {
    const Expr later =
        select(max(rows_later, -rows_later) < length_, rows_later * i64(pitch), kBytesAhead);
    for (int byte = 0; own_.lanes > 1 && byte < own_.lanes * job_.type.bytes(); byte += kCacheLine)
      code_.add(prefetch_of(row.name, job_.type, own_.first, later + byte));
  }

  void add(const Expr& y, const Expr& rows_later) const {
    const int lanes = own_.lanes;
    const Array value = code_.allocate(job_.type, lanes);
    const auto from_row = [&](const Expr& row) {
      const Array source = code_.point_to(job_.type, job_.address_of(row));
      prefetch(source, rows_later, job_.pitch);
      return source.load(own_.first, lanes);
    };
    code_.when(
        u64(y) < u64(job_.height), [&] { code_.add(value.store(0, from_row(y))); },
        [&] {
          const Expr row = code_.let(stand_in(job_.border, y, job_.height));
          code_.add(value.store(0, select(row < 0, own_.border_value, from_row(max(row, 0)))));
        });
    code_.add(total_.store(0, filter_.down.combined({total()}, entered(value.load(0, lanes)))[0]));
  }

  void store(const Expr& i, const Expr& total) const {
    const auto finish = [&](const Exprs& v) { return Exprs{filter_.finish(job_.type, v)}; };
    code_.add(output(i).store(0, in_each_lane(own_.lanes, {total}, finish)[0]));
  }

  static constexpr int kBytesAhead = 256;

  Code& code_;
  const FilterJob& job_;
  const SeparableFilter& filter_;
  const Columns& own_;
  Expr length_, top_, outputs_, first_row_;
  Array total_;
};

}  // namespace

void write_down(Code& code, const FilterJob& job, const SeparableFilter& filter,
                const FilterRunner& runner) {
  const Expr& length = filter.rows.length;
  const Expr rows = code.let(runner.rows_in_turn);
  const Expr turns_up = code.let(divided_up(length, rows));
  runner.columns({divided_up(job.output_height, length),
                  code.let(turns_up + divided_up(length - 1, rows)),
                  filter.down.enter({Internal::make_zero(job.type)})[0].type(),
                  [&](const Columns& own) { Turn(code, job, filter, own).write(rows, turns_up); }});
}

}  // namespace sylvite::gen
