#include "schedules/cuda/listed_tiles.h"

#include "ops/filter_limits.h"
#include "schedules/cuda/tile_rows.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 256, kWarps = kThreads / kWarp, kWidth = 64, kHeight = 32;
constexpr int kGroupRows = kWidth * kHeight / kThreads;
constexpr int kPitch = kWidth + detail::kMostCellsSide + 1,
              kMostRows = kHeight + detail::kMostCellsSide - 1;
constexpr int kRowsBytes = TileRows::kBytesForRow * kMostRows;

class Builder {
 public:
  Builder(Code& code, const FilterJob& job, const ListedFilter& filter, const Array& cells)
      : code_(code),
        job_(job),
        filter_(filter),
        cells_(cells),
        type_(filter.cells.enter({Internal::make_zero(job.type)})[0].type()),
        has_fours_(filter.cells.kind == Combining::least && detail::joins_fours(type_.bytes())),
        rows_(code.let(kHeight + filter.rows.length - 1)),
        columns_(code.let(kWidth + filter.columns.length - 1)) {}

  void write() {
    const Expr across = code_.let(divided_up(job_.output_width, kWidth) * job_.channels);
    const Expr bytes = kRowsBytes + rows_ * kPitch * type_.bytes() * (has_fours_ ? 2 : 1);
    const auto in_block = [&](const Launched& own) {
      thread_ = own.thread;
      kept_ = {own.shared, type_, kRowsBytes / type_.bytes()};
      const ChannelTile tile = channel_tile(code_, job_, own.block, across, kWidth, kHeight);
      const Expr &channel = tile.channel, &top = tile.top, &left = tile.left;
      const TileRows rows(code_, job_, own, 0, kMostRows, top - filter_.rows.anchor, rows_);
      wait_for_block(code_);
      fill(rows, left, channel);
      if (has_fours_) join_fours();
      const Expr x = code_.let(thread_ % kWidth), y = code_.let(thread_ / kWidth * kGroupRows);
      code_.when(x < job_.output_width - left && y < job_.output_height - top, [&] {
        const std::vector<Exprs> totals = totals_from(kept_.from(y * kPitch + x));
        rows.store(filter_.finish, top + y, (left + x) * job_.channels + channel, totals);
      });
    };
    launch_blocks(code_, across * divided_up(job_.output_height, kHeight), kThreads,
                  code_.let(bytes), in_block);
  }

 private:
  // Each thread's share of so many columns. The block then waits.
  void for_each_column(const Expr& count, const Code::LoopBody& body) {
    const Expr lane = lane_of(thread_);
    code_.loop("column", divided_up(count - lane, kWarp),
               [&](const Expr& i) { body(code_.let(i * kWarp + lane)); });
    wait_for_block(code_);
  }

  // And its share of the rows. Its first few are all worked out before any is stored.
  void fill_column(const Array& to, const std::function<Expr(const Expr& row)>& value) {
    const Expr warp = warp_of(thread_);
    Exprs values;
    for (int row = 0; row < kHeight; row += kWarps)
      values.push_back(held(code_, value(warp + row)));
    for (int row = 0; row < kHeight; row += kWarps)
      code_.add(to.store((warp + row) * kPitch, values[row / kWarps]));
    code_.loop("row", divided_up(rows_ - kHeight - warp, kWarps), [&](const Expr& i) {
      const Expr row = code_.let(kHeight + i * kWarps + warp);
      code_.add(to.store(row * kPitch, value(row)));
    });
  }

  void fill(const TileRows& rows, const Expr& left, const Expr& channel) {
    for_each_column(columns_, [&](const Expr& x) {
      const TileRows::Column column =
          rows.column(i64(left) + (x - filter_.columns.anchor), channel, true);
      fill_column(kept_.from(x),
                  [&](const Expr& row) { return filter_.cells.enter({column(row)})[0]; });
    });
  }

  // The leasts of each four cells lie in a second plane.
  void join_fours() {
    for_each_column(select(filter_.columns.length < 4, 0, columns_ - 3), [&](const Expr& x) {
      fill_column(kept_.from(rows_ * kPitch + x), [&](const Expr& row) {
        return filter_.cells.total(
            4, [&](const Expr& i) { return Exprs{kept_.load(row * kPitch + x + i)}; })[0];
      });
    });
  }

  std::vector<Exprs> totals_from(const Array& corner) {
    const Combining& how = filter_.cells;
    const auto of_row = [&](const Expr& index) {
      const Expr cell = code_.let(i32(cells_.load(index)));
      const Expr offset =
          code_.let(((cell & 255) + (cell >> 16) * rows_) * kPitch + (cell >> 8 & 255));
      return [=](int row) -> Combining::Cell {
        return [=](const Expr&) { return Exprs{corner.from(offset).load(row * kPitch)}; };
      };
    };
    std::vector<Array> registers;
    std::vector<Exprs> totals;
    const auto first = of_row(0);
    for (int row = 0; row < kGroupRows; ++row) {
      registers.push_back(started(code_, how.first(filter_.count, first(row))[0]));
      totals.push_back({registers.back().load(0)});
    }
    code_.loop("cell", how.steps(filter_.count), [&](const Expr& step) {
      const auto next = of_row(step + 1);
      for (int row = 0; row < kGroupRows; ++row)
        code_.add(registers[row].store(
            0, how.combined(totals[row], how.term(step, filter_.count, next(row)))[0]));
    });
    return totals;
  }

  Code& code_;
  const FilterJob& job_;
  const ListedFilter& filter_;
  const Array& cells_;
  Type type_;
  bool has_fours_;
  Expr rows_, columns_;  // With the margin.
  Expr thread_;
  Array kept_;
};

}  // namespace

void write_listed_tiles(Code& code, const FilterJob& job, const ListedFilter& filter,
                        const Array& cells) {
  Builder(code, job, filter, cells).write();
}

}  // namespace sylvite::gen
