#include "schedules/cuda/scan_schedule.h"

#include "generators/pipeline/values.h"
#include "schedules/cuda/buffer_loads.h"
#include "schedules/cuda/threads.h"
#include "schedules/fused/kernel.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 256;

class Builder {
 public:
  Builder(Code& code, const ScanArguments& in, std::string output)
      : code_(code),
        in_(in),
        output_(std::move(output)),
        // Integers are summed as such, since most cards are slow at f64.
        sum_(in.result.is_float() && !in.terms.type().is_float() ? Int(64) : in.result),
        width_(in.terms.extent().row_length),
        height_(in.terms.extent().height),
        band_rows_(code.let(in.band_rows - 1)),
        bands_(code.let(divided_up(height_, band_rows_))) {}

  void write(int tile_rows, int carrying_warps) {
    write_border();
    code_.when(width_ > 0 && bands_ > 1, [&] {
      sum_bands();
      add_up_bands(carrying_warps);
    });
    code_.when(width_ > 0 && height_ > 0, [&] {
      code_.when(
          width_ <= 2 * kWarp, [&] { scan_bands(1, tile_rows); },
          [&] { scan_bands(kThreads / kWarp, tile_rows); });
    });
  }

  std::set<std::string> buffers;

 private:
  Expr zero() const { return Internal::make_zero(sum_); }
  Expr term(const Expr& x, const Expr& y) {
    return cast(sum_, with_buffer_loads(value_at(in_.terms, x, y), buffers));
  }
  // Until row y's results are stored there: the sums of the columns above that row.
  Array above(const Expr& y) const { return row_of(output_, sum_, y + 1).from(1); }

  Array variable(const Expr& value) const {
    const Array place = code_.allocate(sum_, 1);
    code_.add(place.store(0, value));
    return place;
  }
  void add_to(const Array& total, const Expr& value) const {
    code_.add(total.store(0, total.load(0) + value));
  }

  void for_each_item(const Expr& count, const Code::LoopBody& body) {
    launch_blocks(code_, divided_up(count, kThreads), kThreads, 0, [&](const Launched& own) {
      code_.when(own.thread < count - own.block * kThreads,
                 [&] { body(code_.let(own.block * kThreads + own.thread)); });
    });
  }

  void write_border() {
    const Expr nothing = Internal::make_zero(in_.result);
    for_each_item(max(width_, height_) + 1, [&](const Expr& i) {
      code_.when(i <= width_, [&] { code_.add(row_of(output_, in_.result, 0).store(i, nothing)); });
      code_.when(i > 0 && i <= height_,
                 [&] { code_.add(row_of(output_, in_.result, i).store(0, nothing)); });
    });
  }

  void sum_bands() {
    for_each_item((bands_ - 1) * width_, [&](const Expr& item) {
      const std::pair<Expr, Expr> place = split(code_, item, width_);
      const Expr top = code_.let(place.first * band_rows_), x = place.second;
      const Array total = variable(zero());
      code_.loop("rows", band_rows_ / 8, [&](const Expr& step) {
        for (int row = 0; row < 8; ++row) add_to(total, term(x, top + 8 * step + row));
      });
      code_.add(above(top + band_rows_).store(x, total.load(0)));
    });
  }

  // A block takes a warp's width of columns, and each of its warps a run of the bands.
  void add_up_bands(int warps) {
    const Expr run = code_.let(divided_up(bands_ - 1, warps));
    launch_blocks(
        code_, divided_up(width_, kWarp), warps * kWarp, warps * kWarp * 8,
        [&](const Launched& own) {
          const Expr lane = lane_of(own.thread), warp = warp_of(own.thread),
                     first = code_.let(1 + warp * run);
          const Expr count = code_.let(
              select(lane < width_ - own.block * kWarp, clamp(bands_ - first, 0, run), 0));
          const auto place = [&](const Expr& i) {
            return above((first + i) * band_rows_).from(i64(own.block * kWarp) + lane);
          };
          const Array of_runs{own.shared, sum_}, total = variable(zero());
          code_.loop("band", count, [&](const Expr& i) { add_to(total, place(i).load(0)); });
          code_.add(of_runs.store(own.thread, total.load(0)));
          wait_for_block(code_);
          code_.add(total.store(0, zero()));
          code_.loop("earlier", warp,
                     [&](const Expr& i) { add_to(total, of_runs.load(i * kWarp + lane)); });
          code_.loop("band", count, [&](const Expr& i) {
            add_to(total, place(i).load(0));
            code_.add(place(i).store(0, total.load(0)));
          });
        });
  }

  Expr scanned_in_warp(Expr value, const Expr& lane) const {
    for (int apart = 1; apart < kWarp; apart *= 2)
      value =
          held(code_, value + select(lane >= apart, shuffled(code_, "up", value, apart), zero()));
    return value;
  }

  void scan_bands(int warps, int rows) {
    launch_blocks(code_, bands_, warps * kWarp, warps * rows * 8, [&](const Launched& own) {
      const Expr first = code_.let(own.block * band_rows_),
                 count = code_.let(min(height_ - first, band_rows_));
      code_.loop("step", divided_up(count, rows), [&](const Expr& step) {
        const Array beside = variable(zero());
        code_.loop("tile", divided_up(width_, warps * kWarp), [&](const Expr& tile) {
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
    const Expr is_inside = code_.let(own.thread < width_ - left),
               x = code_.let(left + min(own.thread, width_ - 1 - left));
    const Array column = variable(zero()), of_warps{own.shared, sum_};
    code_.when(is_inside && top > 0, [&] { code_.add(column.store(0, above(top).load(x))); });
    Exprs terms, scanned;
    for (int row = 0; row < rows; ++row)
      terms.push_back(held(code_, term(x, top + min(row, rows_left - 1))));
    for (const Expr& one : terms) {
      add_to(column, one);
      scanned.push_back(scanned_in_warp(column.load(0), lane));
    }
    code_.when(is_inside && rows_left > rows,
               [&] { code_.add(above(top + rows).store(x, column.load(0))); });
    code_.when(lane == kWarp - 1, [&] {
      for (int row = 0; row < rows; ++row)
        code_.add(of_warps.store(row * warps + warp, scanned[row]));
    });
    wait_for_block(code_);
    const Array before = variable(beside.load(0));
    for (int i = 0; i < warps; ++i) {
      add_to(beside, of_warps.load(min(lane, rows - 1) * warps + i));
      code_.add(before.store(0, select(i < warp, beside.load(0), before.load(0))));
    }
    for (int row = 0; row < rows; ++row) {
      const Expr total = scanned[row] + shuffled(code_, "idx", before.load(0), row);
      code_.when(is_inside && row < rows_left, [&] {
        code_.add(row_of(output_, in_.result, top + row + 1).store(x + 1, cast(in_.result, total)));
      });
    }
    wait_for_block(code_);
  }

  Code& code_;
  const ScanArguments& in_;
  std::string output_;
  Type sum_;
  Expr width_, height_;
  Expr band_rows_;  // A multiple of 8.
  Expr bands_;
};

}  // namespace

Func ScanSchedule::realize(const ScanArguments& in, int, const Lowering& lowering) const {
  Func output = stand_in_output(in.result);
  Code code;
  Builder builder(code, in, output.name());
  builder.write(tile_height_, band_group_);
  builder.buffers.insert(output.name());
  make_body(code, {builder.buffers.begin(), builder.buffers.end()}, lowering);
  return output;
}

}  // namespace sylvite::gen
