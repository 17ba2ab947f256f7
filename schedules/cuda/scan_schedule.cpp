#include "schedules/cuda/scan_schedule.h"

#include "schedules/cuda/thin_scan.h"
#include "schedules/fused/kernel.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 256;

class Builder {
 public:
  Builder(Code& code, ScanBands& bands) : code_(code), bands_(bands) {}

  void write(int tile_rows, int carrying_warps) {
    write_border();
    const auto by_columns = [&] {
      code_.when(bands_.count > 1, [&] {
        sum_bands();
        add_up_bands(carrying_warps);
      });
      code_.when(
          bands_.width <= 2 * kWarp, [&] { scan_bands(1, tile_rows); },
          [&] { scan_bands(kThreads / kWarp, tile_rows); });
    };
    code_.when(bands_.width > 0 && bands_.height > 0, [&] {
      code_.when(bands_.width > kMostThinColumns, by_columns,
                 [&] { write_thin_scan(code_, bands_); });
    });
  }

 private:
  void for_each_item(const Expr& count, const Code::LoopBody& body) {
    launch_blocks(code_, divided_up(count, kThreads), kThreads, 0, [&](const Launched& own) {
      code_.when(own.thread < count - own.block * kThreads,
                 [&] { body(code_.let(own.block * kThreads + own.thread)); });
    });
  }

  void write_border() {
    for_each_item(max(bands_.width, bands_.height) + 1, [&](const Expr& i) {
      code_.when(i <= bands_.width, [&] { code_.add(bands_.result(i - 1, -1, 0)); });
      code_.when(i > 0 && i <= bands_.height, [&] { code_.add(bands_.result(-1, i - 1, 0)); });
    });
  }

  void sum_bands() {
    for_each_item((bands_.count - 1) * bands_.width, [&](const Expr& item) {
      const std::pair<Expr, Expr> place = split(code_, item, bands_.width);
      const Expr top = code_.let(place.first * bands_.rows), x = place.second;
      const Array total = started(code_, bands_.zero());
      code_.loop("rows", bands_.rows / 8, [&](const Expr& step) {
        for (int row = 0; row < 8; ++row)
          add_to(code_, total, bands_.term(x, top + 8 * step + row));
      });
      code_.add(bands_.above(top + bands_.rows).store(x, total.load(0)));
    });
  }

  // A block takes a warp's width of columns, and each of its warps a run of the bands.
  void add_up_bands(int warps) {
    const Expr run = code_.let(divided_up(bands_.count - 1, warps));
    launch_blocks(
        code_, divided_up(bands_.width, kWarp), warps * kWarp, warps * kWarp * 8,
        [&](const Launched& own) {
          const Expr lane = lane_of(own.thread), warp = warp_of(own.thread),
                     first = code_.let(1 + warp * run);
          const Expr count = code_.let(select(lane < bands_.width - own.block * kWarp,
                                              clamp(bands_.count - first, 0, run), 0));
          const auto place = [&](const Expr& i) {
            return bands_.above((first + i) * bands_.rows).from(i64(own.block * kWarp) + lane);
          };
          const Array of_runs{own.shared, bands_.sum}, total = started(code_, bands_.zero());
          code_.loop("band", count, [&](const Expr& i) { add_to(code_, total, place(i).load(0)); });
          code_.add(of_runs.store(own.thread, total.load(0)));
          wait_for_block(code_);
          code_.add(total.store(0, bands_.zero()));
          code_.loop("earlier", warp,
                     [&](const Expr& i) { add_to(code_, total, of_runs.load(i * kWarp + lane)); });
          code_.loop("band", count, [&](const Expr& i) {
            add_to(code_, total, place(i).load(0));
            code_.add(place(i).store(0, total.load(0)));
          });
        });
  }

  void scan_bands(int warps, int rows) {
    launch_blocks(code_, bands_.count, warps * kWarp, warps * rows * 8, [&](const Launched& own) {
      const Expr first = code_.let(own.block * bands_.rows),
                 count = code_.let(min(bands_.height - first, bands_.rows));
      code_.loop("step", divided_up(count, rows), [&](const Expr& step) {
        const Array beside = started(code_, bands_.zero());
        code_.loop("tile", divided_up(bands_.width, warps * kWarp), [&](const Expr& tile) {
          scan_tile(own, warps, rows, code_.let(tile * (warps * kWarp)),
                    code_.let(first + step * rows), code_.let(count - step * rows), beside);
        });
      });
    });
  }

  // The band has `rows_left` from `top` on. In lane i, `beside` is the sum of row i's earlier
  // tiles.
  void scan_tile(const Launched& own, int warps, int rows, const Expr& left, const Expr& top,
                 const Expr& rows_left, const Array& beside) {
    const Expr lane = lane_of(own.thread), warp = warp_of(own.thread);
    const Expr is_inside = code_.let(own.thread < bands_.width - left),
               x = code_.let(left + min(own.thread, bands_.width - 1 - left));
    const Array column = started(code_, bands_.zero()), of_warps{own.shared, bands_.sum};
    code_.when(is_inside && top > 0,
               [&] { code_.add(column.store(0, bands_.above(top).load(x))); });
    Exprs terms, scanned;
    for (int row = 0; row < rows; ++row)
      terms.push_back(held(code_, bands_.term(x, top + min(row, rows_left - 1))));
    for (const Expr& one : terms) {
      add_to(code_, column, one);
      scanned.push_back(scanned_in_warp(code_, column.load(0), lane));
    }
    code_.when(is_inside && rows_left > rows,
               [&] { code_.add(bands_.above(top + rows).store(x, column.load(0))); });
    code_.when(lane == kWarp - 1, [&] {
      for (int row = 0; row < rows; ++row)
        code_.add(of_warps.store(row * warps + warp, scanned[row]));
    });
    wait_for_block(code_);
    const Array before = started(code_, beside.load(0));
    for (int i = 0; i < warps; ++i) {
      add_to(code_, beside, of_warps.load(min(lane, rows - 1) * warps + i));
      code_.add(before.store(0, select(i < warp, beside.load(0), before.load(0))));
    }
    for (int row = 0; row < rows; ++row) {
      const Expr total = scanned[row] + shuffled(code_, "idx", before.load(0), row);
      code_.when(is_inside && row < rows_left,
                 [&] { code_.add(bands_.result(x, top + row, total)); });
    }
    wait_for_block(code_);
  }

  Code& code_;
  ScanBands& bands_;
};

}  // namespace

Func ScanSchedule::realize(const ScanArguments& in, int, const Lowering& lowering) const {
  Func output = stand_in_output(in.result);
  Code code;
  std::set<std::string> buffers;
  const auto sum_in = [&](Type sum) {
    ScanBands bands(code, in, sum, output.name());
    Builder(code, bands).write(tile_height_, band_group_);
    buffers = bands.buffers;
  };
  // Integers are summed as such, since most cards are slow at f64. An i64 holds 2^31 terms of u32.
  const bool is_whole = in.result.is_float() && !in.terms.type().is_float();
  if (is_whole && in.terms.type().bits() == 32) {
    code.when(
        i64(in.terms.extent().row_length) * in.terms.extent().height <= INT32_MAX,
        [&] { sum_in(Int(64)); }, [&] { sum_in(in.result); });
  } else {
    sum_in(is_whole ? Int(64) : in.result);
  }
  make_body(code, {buffers.begin(), buffers.end()}, lowering);
  return output;
}

}  // namespace sylvite::gen
