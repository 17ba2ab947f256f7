#include "schedules/cuda/sliding_windows.h"

#include "paths/pool_form.h"
#include "schedules/cuda/threads.h"
#include "schedules/cuda/window_stores.h"
#include "schedules/fused/kernel.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = detail::kSlidingThreads, kRows = detail::kSlidingRows;

// The first window's last rows are the last window's first, so they are totalled once.
void add_slice(Code& code, const WindowArguments& in, const Array& column, const Expr& top,
               const Array& totals) {
  const Combiner& how = in.combiner;
  const Expr stride = i64(held(code, stride_of(column.name)));
  const auto term = [&](const Expr& y) { return how.term(code.let(column.load(i64(y) * stride))); };
  const auto term_if_real = [&](const Expr& y) {
    return select(u32(y) < u32(in.y.size), term(clamp(y, 0, in.y.size - 1)), how.identity());
  };
  const Array common = started(code, how.identity());
  const Expr first = code.let(max(top + kRows - 1, 0));
  code.loop("row", min(top + in.y.window, in.y.size) - first, [&](const Expr& turn) {
    code.add(common.store(0, how.combine(common.load(0), term(first + turn))));
  });
  Exprs own(kRows, common.load(0));
  for (int row = kRows - 2; row >= 0; --row)
    own[row] = code.let(how.combine(own[row + 1], term_if_real(top + row)));
  Expr below;
  for (int row = 1; row < kRows; ++row) {
    const Expr next = term_if_real(top + in.y.window + row - 1);
    below = code.let(below.defined() ? how.combine(below, next) : next);
    own[row] = how.combine(own[row], below);
  }
  for (int row = 0; row < kRows; ++row)
    code.add(totals.store(row, how.combine(totals.load(row), own[row])));
}

Array column_totals(Code& code, const WindowArguments& in, const WindowPlaces::Place& at) {
  const Array totals = code.allocate(in.combiner.narrow(), kRows);
  for (int row = 0; row < kRows; ++row) code.add(totals.store(row, in.combiner.identity()));
  const Expr x = code.let(at.x - in.x.pad), top = code.let(at.y - in.y.pad);
  code.when(u32(x) < u32(in.x.size), [&] {
    code.loop("slice", in.z.count(at.z), [&](const Expr& deep) {
      const Array slice = row_of(in.src.as<Loaded>()->buffer.name(), in.src.type(),
                                 in.src_row(at.volume, in.z.first(at.z) + deep, 0));
      const Expr first = code.let(slice.first + (x * in.channels + at.channel));
      add_slice(code, in, {slice.name, slice.type, first}, top, totals);
    });
  });
  return totals;
}

// The rows' columns, with their padding, lie end to end. A block's last threads repeat the next
// block's first.
void launch_sliding_windows(Code& code, const WindowArguments& in, const std::string& output) {
  const Combiner& how = in.combiner;
  const int some = detail::sliding_channels(in.src.type().bytes());
  const Expr together = code.let(select(in.channels % some == 0, some, in.channels));
  const Expr columns = code.let(in.x.outputs + in.x.window - 1);
  Windows of_column = static_cast<const Windows&>(in);
  of_column.channels = code.let(in.channels / together);
  of_column.x.outputs = 1;
  const WindowPlaces lines(code, of_column, 1, kRows);
  const Expr items = code.let(lines.count() * u32(columns * together));
  const Expr step = code.let(kThreads - (in.x.window - 1) * together);
  const auto in_block = [&](const Launched& own) {
    Expr item = code.let(min(u32(own.block * step) + u32(own.thread), items - 1));
    const Expr channel = take_from(code, item, together), x = take_from(code, item, columns);
    WindowPlaces::Place at = lines.at(item);
    at.channel = code.let(at.channel * together + channel);
    at.x = x;
    const Array totals = column_totals(code, in, at);
    const auto column = [&](const Expr& thread) {
      return Words({own.shared, how.narrow(), thread * kRows}, kRows);
    };
    Exprs ours;
    for (int row = 0; row < kRows; ++row) ours.push_back(totals.load(row));
    column(own.thread).store(code, ours);
    wait_for_block(code);
    code.when(own.thread < step && at.x < in.x.outputs, [&] {
      code.loop("column", in.x.window - 1, [&](const Expr& i) {
        const Exprs next = column(own.thread + (i + 1) * together).load(code);
        for (int row = 0; row < kRows; ++row)
          code.add(totals.store(row, how.combine(totals.load(row), next[row])));
      });
      std::vector<Exprs> whole;
      for (const Expr& total : ours) whole.push_back({held(code, total)});
      store_windows(code, in, at, output, whole);
    });
  };
  launch_blocks(code, divided_up(i32(items), step), kThreads,
                kThreads * kRows * how.narrow().bytes(), in_block);
}

}  // namespace

Func write_sliding_windows(const WindowArguments& in, const Lowering& lowering) {
  Func output = stand_in_output(in.src.type());
  Code code;
  code.keep_to_scalars();
  launch_sliding_windows(code, in, output.name());
  make_body(code, {in.src.as<Loaded>()->buffer.name(), output.name()}, lowering);
  return output;
}

}  // namespace sylvite::gen
