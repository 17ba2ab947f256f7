#include "schedules/cpu/three_by_three.h"

#include "schedules/cpu/row_blocks.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

// A step goes along each of a block's rows once, and the outputs above and below share that total.
constexpr int kReadRows = kBlockRows + 2;
constexpr int kMostChannels = 4;

class Blocks {
 public:
  Blocks(Code& code, const FilterJob& job, const SeparableFilter& filter, int lanes)
      : code_(code),
        job_(job),
        filter_(filter),
        along_(filter.down),
        down_(filter.across),
        lanes_(lanes),
        length_(code.let(job.width * job.channels)) {
    // Sums of whole numbers are the same in either order.
    std::swap(along_.tap, down_.tap);
    for (const Expr& x : {Expr(-1), job.width})
      stand_ins_.push_back(code.let(stand_in(job.border, i64(x), job.width) * job.channels));
  }

  // The middle of the rows is read where it lies, and then the step at each end from copies.
  void write(const Expr& top) {
    const std::vector<Array> rows = rows_of_block(code_, job_, filter_, top, 3);
    std::vector<Array> outputs;
    for (int i = 0; i < kBlockRows; ++i)
      outputs.push_back(code_.point_to(result(), row_of(job_.dst, result(), top + i).address()));
    const Array copies = code_.allocate(job_.type, 3 * lanes_ * kReadRows);
    code_.loop("piece", 3, [&](const Expr& piece) {
      const Expr first = code_.let(select(piece == 0, lanes_, piece == 1, 0, length_ - lanes_));
      std::vector<Array> cells;
      for (int i = 0; i < kReadRows; ++i) {
        const Array copy = copies.from((3 * i + 1) * lanes_ - first);
        cells.push_back(
            code_.point_to(job_.type, select(piece == 0, rows[i].address(), copy.address())));
      }
      code_.when(piece > 0, [&] { copy_end(rows, cells, first, piece == 1); });
      const Expr last = code_.let(select(piece == 0, length_ - lanes_ - job_.channels, first));
      in_each_form([&](const Combining& along, const Combining& down) {
        code_.loop("step", select(piece == 0, divided_up(length_, lanes_) - 2, 1),
                   [&](const Expr& i) {
                     write_step(along, down, cells, outputs,
                                code_.let(i64(min(first + i * lanes_, last))));
                   });
      });
    });
  }

 private:
  Type result() const { return job_.results[0].type; }

  // A first derivative is a difference one way and symmetric the other, which takes half the work
  // of any signed taps.
  void in_each_form(const std::function<void(const Combining&, const Combining&)>& body) {
    if (!along_.tap || !along_.tap(0).type().is_int()) return body(along_, down_);
    const auto suits = [](const Combining& differs, const Combining& smooths) {
      return differs.tap(0) == -1 && differs.tap(1) == 0 && differs.tap(2) == 1 &&
             smooths.tap(0) == smooths.tap(2);
    };
    const auto as_difference = [](Combining how) {
      how.of_all = [](const std::vector<Exprs>& cells) { return Exprs{cells[2][0] - cells[0][0]}; };
      return how;
    };
    const auto as_symmetric = [](Combining how) {
      how.is_symmetric = true;
      return how;
    };
    code_.when(
        suits(along_, down_), [&] { body(as_difference(along_), as_symmetric(down_)); },
        [&] {
          code_.when(
              suits(down_, along_), [&] { body(as_symmetric(along_), as_difference(down_)); },
              [&] { body(along_, down_); });
        });
  }

  // A step's elements, with a pixel on each side. LLVM would drop stores by any other name than
  // that which loads them.
  void copy_end(const std::vector<Array>& rows, const std::vector<Array>& copies, const Expr& first,
                const Expr& is_left) {
    for (int i = 0; i < kReadRows; ++i) {
      for (const Expr& index : {first + select(is_left, kMostChannels, -kMostChannels), first})
        code_.add(copies[i].store(index, rows[i].load(index, lanes_)));
    }
    const Expr from = code_.let(select(is_left, stand_ins_[0], stand_ins_[1])),
               to = code_.let(select(is_left, 0 - job_.channels, length_));
    code_.loop("channel", job_.channels, [&](const Expr& channel) {
      for (int i = 0; i < kReadRows; ++i)
        code_.add(copies[i].store(to + channel, rows[i].load(from + channel)));
    });
  }

  void prefetch_for_next_block(const Array& row, const Expr& index) {
    for (int byte = 0; byte < lanes_ * row.type.bytes(); byte += kCacheLine)
      code_.add(prefetch_of(row.name, row.type, index, i64(job_.pitch) * kBlockRows + byte));
  }

  void write_step(const Combining& along, const Combining& down, const std::vector<Array>& rows,
                  const std::vector<Array>& outputs, const Expr& index) {
    std::vector<Exprs> totals;
    for (int y = 0; y < kReadRows; ++y) {
      if (y >= 2) prefetch_for_next_block(rows[y], index);
      std::vector<Exprs> cells;
      for (int x = -1; x <= 1; ++x)
        cells.push_back(
            entered(code_, along, lanes_, {rows[y].load(index + x * i64(job_.channels), lanes_)}));
      totals.push_back(entered(code_, down, lanes_, total_of(code_, along, cells)));
      if (y < 2) continue;
      const Exprs total = total_of(code_, down, {totals.end() - 3, totals.end()});
      const auto finish = [&](const Exprs& v) { return Exprs{filter_.finish(result(), v)}; };
      code_.add(outputs[y - 2].store(index, in_each_lane(lanes_, total, finish)[0]));
    }
  }

  Code& code_;
  const FilterJob& job_;
  const SeparableFilter& filter_;
  Combining along_, down_;
  int lanes_;
  Expr length_;
  Exprs stand_ins_;  // The first element of the pixel that stands before a row, and after it.
};

}  // namespace

void write_three_by_three(Code& code, const FilterJob& job, const SeparableFilter& filter,
                          const StripBlocking& blocking, const Code::Body& otherwise) {
  const Expr column = filter.down.enter({Internal::make_zero(job.type)})[0];
  const Expr suits = Internal::simplify(filter.rows.length == 3 && filter.columns.length == 3 &&
                                        filter.columns.anchor == 1 && suits_blocks(job));
  if (column.type().is_float() || filter.across.enter({column})[0].type().bits() > 32 ||
      Internal::is_const_zero(suits))
    return otherwise();
  const auto in_blocks = [&] {
    Blocks blocks(code, job, filter, blocking.vector_bytes() / job.type.bytes());
    share_blocks(code, job, blocking, [&](const Expr& top) { blocks.write(top); });
  };
  code.when(suits, in_blocks, otherwise);
}

}  // namespace sylvite::gen
