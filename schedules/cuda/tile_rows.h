// How the threads of a filter's tile read the rows of its source, and write those of its outputs.
#pragma once

#include "schedules/cuda/threads.h"
#include "schedules/cuda/unswitched.h"
#include "schedules/fused/strip.h"

namespace sylvite::gen {

// Where a block takes one channel of a tile.
struct ChannelTile {
  Expr channel, top, left;
};

// `across` counts the blocks of a band: one for each channel of each tile.
inline ChannelTile channel_tile(Code& code, const FilterJob& job, const Expr& block,
                                const Expr& across, const Expr& width, int height) {
  const auto [band, piece] = split(code, block, across);
  const Expr column = code.let(pixel_of(piece, job.channels));
  return {code.let(piece - column * job.channels), code.let(band * height),
          code.let(column * width)};
}

class TileRows {
 public:
  static constexpr int kBytesForRow = 12;

  // A row's cell of one column, counted from the first row that the tile reads.
  using Column = std::function<Expr(const Expr& row)>;

  // Lists the source's rows from `first` on, in room for `most` that starts at a multiple of 8
  // bytes. The block must wait before it reads a column.
  TileRows(Code& code, const FilterJob& job, const Launched& own, int first_byte, int most,
           const Expr& first, const Expr& count)
      : code_(code),
        job_(job),
        addresses_{own.shared, Halide::UInt(64), first_byte / 8},
        numbers_{own.shared, Halide::Int(32), first_byte / 4 + 2 * most} {
    code.when(own.thread < count, [&] {
      const Expr y = code.let(job.inside(Halide::cast<int64_t>(first) + own.thread, job.height));
      code.add(addresses_.store(own.thread, job.address_of(max(y, 0))));
      code.add(numbers_.store(own.thread, y));
    });
  }

  // `x` is an i64. Without `may_be_outside`, no cell takes the border value.
  Column column(const Expr& x, const Expr& channel, bool may_be_outside) const {
    using namespace Halide::ConciseCasts;
    const Expr inside = code_.let(job_.inside(x, job_.width));
    const Expr offset =
        code_.let(u64(u32(max(inside, 0) * job_.channels + channel)) * job_.type.bytes());
    const Expr outside = code_.let(mux(channel, job_.border_value));
    return [=](const Expr& row) {
      const Expr value =
          code_.let(code_.point_to(job_.type, addresses_.load(row) + offset).load(0));
      return may_be_outside ? select((inside | numbers_.load(row)) < 0, outside, value) : value;
    };
  }

  // One element of each row from `top` on, as far as the output goes.
  void store(const Finish& finish, const Expr& top, const Expr& element,
             const std::vector<Exprs>& totals) const {
    const Expr rows = code_.let(job_.output_height - top);
    const auto count = static_cast<int>(totals.size());
    Exprs operands;
    for (const Exprs& total : totals) operands.insert(operands.end(), total.begin(), total.end());
    for (const FilterJob::Result& result : job_.results) {
      code_.when(result.is_chosen, [&] {
        const Exprs values = unswitched(code_, operands, [&](const Exprs& given) {
          const auto each = static_cast<ptrdiff_t>(totals[0].size());
          Exprs finished;
          for (auto next = given.begin(); next != given.end(); next += each)
            finished.push_back(finish(result.type, {next, next + each}));
          return finished;
        });
        const Array first{job_.dst, result.type,
                          code_.let(row_of(job_.dst, result.type, top).first + element)};
        const auto store_rows = [&](const Expr& wanted) {
          for (int row = 0; row < count; ++row) {
            const Expr place = Halide::cast<int64_t>(stride_of(job_.dst)) * row;
            code_.when(row < wanted, [&] { code_.add(first.store(place, values[row])); });
          }
        };
        code_.when(rows >= count, [&] { store_rows(count); }, [&] { store_rows(rows); });
      });
    }
  }

 private:
  Code& code_;
  const FilterJob& job_;
  Array addresses_, numbers_;  // A row's number is -1 for the border value.
};

}  // namespace sylvite::gen
