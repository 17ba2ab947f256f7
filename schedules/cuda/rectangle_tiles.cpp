#include "schedules/cuda/rectangle_tiles.h"

#include "ops/filter_limits.h"
#include "schedules/cuda/tile_rows.h"
#include "schedules/fused/filter_lines.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 512;   // One for each column that the tile reads.
constexpr int kLeastSide = 14;  // A smaller window costs less cell by cell.

Type total_type(const FilterJob& job, const SeparableFilter& filter) {
  const Exprs column = sample_total(filter.down, 1, {Internal::make_zero(job.type)});
  return sample_total(filter.across, 1, column)[0].type();
}

class Builder {
 public:
  Builder(Code& code, const FilterJob& job, const SeparableFilter& filter, int rows)
      : code_(code),
        job_(job),
        filter_(filter),
        type_(total_type(job, filter)),
        rows_(rows),
        width_(code.let(kThreads + 1 - filter.columns.length)),
        across_(code.let(divided_up(job.output_width, width_) * job.channels)) {}

  Expr blocks() const { return across_ * divided_up(job_.output_height, rows_); }

  void write() {
    const int totals_bytes = rows_ * kThreads * type_.bytes(),
              most = rows_ + detail::kMostTiledSide;
    const auto in_block = [&](const Launched& own) {
      const ChannelTile tile = channel_tile(code_, job_, own.block, across_, width_, rows_);
      const Expr &channel = tile.channel, &top = tile.top, &left = tile.left;
      const Expr outputs = code_.let(min(job_.output_width - left, width_));
      const TileRows rows(code_, job_, own, totals_bytes, most, top - filter_.rows.anchor,
                          rows_ + filter_.rows.length - 1);
      const Array totals = code_.allocate(type_, rows_);
      for (int row = 0; row < rows_; ++row) code_.add(totals.store(row, cast(type_, 0)));
      wait_for_block(code_);
      const Expr has_column = code_.let(own.thread < outputs + filter_.columns.length - 1);
      code_.when(has_column, [&] {
        const Expr x = i64(left) + (own.thread - filter_.columns.anchor);
        code_.when(
            takes_border_value(job_.border),
            [&] { go_down(rows.column(x, channel, true), totals); },
            [&] { go_down(rows.column(x, channel, false), totals); });
      });
      const std::vector<Exprs> whole = go_across(own, totals, has_column);
      code_.when(own.thread < outputs, [&] {
        rows.store(filter_.finish, top, (left + own.thread) * job_.channels + channel, whole);
      });
    };
    launch_blocks(code_, blocks(), kThreads, totals_bytes + TileRows::kBytesForRow * most,
                  in_block);
  }

 private:
  Expr joined(const Expr& a, const Expr& b) const { return filter_.down.combined({a}, {b})[0]; }
  void join(const Array& totals, int row, const Expr& value) {
    code_.add(totals.store(row, joined(totals.load(row), value)));
  }

  void go_down(const TileRows::Column& column, const Array& totals) {
    const Expr& length = filter_.rows.length;
    const auto cell = [&](const Expr& row) { return filter_.down.enter({column(row)})[0]; };
    const auto each_apart = [&] {
      for (int row = 0; row < rows_; ++row) code_.add(totals.store(row, cell(row)));
      code_.loop("cell", length - 1, [&](const Expr& i) {
        for (int row = 0; row < rows_; ++row) join(totals, row, cell(i + row + 1));
      });
    };
    // Every window holds the rows from the last one's first to the first one's last.
    const auto from_the_middle = [&] {
      constexpr int kTogether = 16;
      const int last = rows_ - 1;
      const Expr rest = code_.let(length - rows_);
      code_.add(totals.store(last, cell(last)));
      code_.loop("cells", rest / kTogether, [&](const Expr& turn) {
        for (int i = 0; i < kTogether; ++i) join(totals, last, cell(rows_ + turn * kTogether + i));
      });
      code_.loop("cell", rest % kTogether,
                 [&](const Expr& i) { join(totals, last, cell(length - 1 - i)); });
      for (int row = last - 1; row >= 0; --row)
        code_.add(totals.store(row, joined(totals.load(row + 1), cell(row))));
      Expr below;
      for (int row = 1; row < rows_; ++row) {
        const Expr next = cell(length + row - 1);
        below = code_.let(below.defined() ? joined(below, next) : next);
        join(totals, row, below);
      }
    };
    code_.when(length < rows_, each_apart, from_the_middle);
  }

  // After a window's first column, it takes a span for each bit of the number that are left. A span
  // that passes the last column is of no window.
  std::vector<Exprs> go_across(const Launched& own, const Array& spans, const Expr& has_column) {
    const Array shared{own.shared, type_}, totals = code_.allocate(type_, rows_);
    const Expr rest = filter_.columns.length - 1;
    std::vector<Exprs> whole(rows_);
    for (int row = 0; row < rows_; ++row) {
      code_.add(totals.store(row, spans.load(row)));
      whole[row] = {totals.load(row)};
    }
    const auto join_from = [&](const Array& to, const Expr& offset) {
      const Expr thread = code_.let(min(own.thread + offset, kThreads - 1));
      for (int row = 0; row < rows_; ++row) join(to, row, shared.load(row * kThreads + thread));
    };
    code_.loop("level", 32 - count_leading_zeros(rest), [&](const Expr& level) {
      const Expr span = code_.let(1 << u32(level));
      code_.when(has_column, [&] {
        for (int row = 0; row < rows_; ++row)
          code_.add(shared.store(row * kThreads + own.thread, spans.load(row)));
      });
      wait_for_block(code_);
      code_.when(has_column, [&] {
        code_.when((rest & span) != 0, [&] { join_from(totals, 1 + (rest & (span - 1))); });
        code_.when(rest >= 2 * span, [&] { join_from(spans, span); });
      });
      wait_for_block(code_);
    });
    return whole;
  }

  Code& code_;
  const FilterJob& job_;
  const SeparableFilter& filter_;
  Type type_;
  int rows_;
  Expr width_, across_;  // Of a tile, and the blocks of a band.
};

}  // namespace

// A sum of floats depends on its order, and one of 64 bits is only for longer sides.
Expr suits_rectangle_tiles(const FilterJob& job, const SeparableFilter& filter) {
  const Combining& down = filter.down;
  if (down.tap || down.of_all ||
      (down.kind == Combining::sum && total_type(job, filter) != UInt(32)))
    return Internal::const_false();
  const Expr side = max(filter.rows.length, filter.columns.length);
  return !job.keeps_rows_whole && side >= kLeastSide && side <= detail::kMostTiledSide;
}

void write_rectangle_tiles(Code& code, const FilterJob& job, const SeparableFilter& filter) {
  Builder high(code, job, filter, total_type(job, filter).bytes() == 8 ? 8 : 16);
  Builder low(code, job, filter, 4);  // For an image that would leave most SMs idle.
  code.when(high.blocks() < multiprocessors(code) / 2, [&] { low.write(); }, [&] { high.write(); });
}

}  // namespace sylvite::gen
