// Van Herk's method. The windows of a run of as many outputs as a window is long all cross one
// boundary. Each is the rows from its own first to that boundary, and then the rest; so two running
// totals serve the whole run, and nothing is ever subtracted. The first is kept in the output.
#include "schedules/fused/filter_lines.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {

using namespace Halide;
using ConciseCasts::i64;
using ConciseCasts::u64;

void write_down(Code& code, const FilterJob& job, const SeparableFilter& filter,
                const FilterRunner& runner) {
  const Combining& down = filter.down;
  const Expr& length = filter.rows.length;
  runner.columns(divided_up(job.output_height, length), [&](const Columns& own) {
    const int lanes = own.lanes, bytes = lanes * job.type.bytes();
    const Expr top = code.let(own.run * length),
               outputs = code.let(min(job.output_height - top, length));
    const Expr first_row = code.let(i64(top) - filter.rows.anchor),
               outside = code.let(own.border_value);
    const auto cell = [&](const Expr& y) {
      const Array value = code.allocate(job.type, lanes);
      const auto from_row = [&](const Expr& row) {
        const Array source = code.point_to(job.type, job.address_of(row));
        for (int ahead = 0; lanes > 1 && ahead < bytes; ahead += 64)
          code.add(prefetch_of(source.name, job.type, own.first, bytes + ahead));
        return source.load(own.first, lanes);
      };
      code.when(
          u64(y) < u64(job.height), [&] { code.add(value.store(0, from_row(y))); },
          [&] {
            const Expr row = code.let(stand_in(job.border, y, job.height));
            code.add(value.store(0, select(row < 0, outside, from_row(max(row, 0)))));
          });
      return in_each_lane(lanes, {value.load(0, lanes)}, down.enter);
    };
    const Exprs last = cell(first_row + length - 1);
    const Type type = last[0].type().element_of();
    const Array total = code.allocate(type, lanes);
    const auto add = [&](const Expr& y) {
      code.add(total.store(0, down.combined({total.load(0, lanes)}, cell(y))[0]));
    };
    const auto output = [&](const Expr& i) {
      return row_of(job.dst, job.type, top + i).from(own.first);
    };
    const auto finished = [&](const Expr& value) {
      return in_each_lane(lanes, {value},
                          [&](const Exprs& v) { return Exprs{filter.finish(job.type, v)}; })[0];
    };
    const auto keep = [&](const Expr& i) {
      code.when(i < outputs, [&] { code.add(output(i).store(0, finished(total.load(0, lanes)))); });
    };
    code.add(total.store(0, last[0]));
    keep(length - 1);
    code.loop("upwards", length - 1, [&](const Expr& step) {
      add(first_row + (length - 2 - step));
      keep(length - 2 - step);
    });
    code.add(total.store(0, cell(first_row + length)[0]));
    code.loop("downwards", outputs - 1, [&](const Expr& step) {
      const Expr kept = output(step + 1).load(0, lanes);
      const Exprs upper = down.kind == Combining::least ? in_each_lane(lanes, {kept}, down.enter)
                                                        : Exprs{cast(type.with_lanes(lanes), kept)};
      code.add(
          output(step + 1).store(0, finished(down.combined(upper, {total.load(0, lanes)})[0])));
      add(first_row + length + 1 + step);
    });
  });
}

}  // namespace sylvite::gen
