#include "schedules/cpu/small_squares.h"

#include "schedules/cpu/row_blocks.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kVectorBytes = 64;
// The steps of a piece that only fill the registers.
constexpr int kFirstSteps = 2;

class Squares {
 public:
  Squares(Code& code, const FilterJob& job, const SeparableFilter& filter, Type total)
      : code_(code),
        job_(job),
        filter_(filter),
        total_(total),
        lanes_(kVectorBytes / total.bytes()),
        length_(code.let(job.width * job.channels)),
        stand_ins_(code.allocate(Int(total.bits()), 2 * lanes_)) {
    const Expr wraps = is_border(job.border, Border::wrap);
    ends_ = {code.let(select(wraps, length_ - lanes_, 0)),
             code.let(select(wraps, 0, length_ - lanes_))};
    find_stand_ins();
  }

  void write(const Expr& top, int side) {
    const std::vector<Array> rows = rows_of_block(code_, job_, filter_, top, side);
    std::vector<Array> outputs;
    for (int i = 0; i < kBlockRows; ++i) {
      for (const FilterJob::Result& result : job_.results)
        outputs.push_back(
            code_.point_to(result.type, row_of(job_.dst, result.type, top + i).address()));
    }
    // Each row's totals before those of the step's outputs, their own, and those after.
    const Array totals = code_.allocate(total_, 3 * kBlockRows * lanes_);
    code_.add(totals.store(0, Internal::make_zero(total_.with_lanes(3 * kBlockRows * lanes_))));
    // The second piece is a row's last two vectors, which may overlap the first's.
    code_.loop("piece", 2, [&](const Expr& piece) {
      const Expr first = code_.let(select(piece == 0, 0, length_ - 2 * lanes_));
      const Expr steps = code_.let(kFirstSteps + select(piece == 0, length_ / lanes_ - 1, 2));
      const Expr outside = code_.let(select(piece == 0, 0, steps - 1));
      const Expr end = code_.let(select(piece == 0, ends_[0], ends_[1]));
      code_.loop("step", steps, [&](const Expr& step) {
        const Expr index = code_.let(i64(first) + i64(step - kFirstSteps) * lanes_);
        go_down(side, rows, code_.let(select(step == outside, i64(end), index + lanes_)), totals);
        code_.when(step == outside, [&] { stand_in_for_outside(piece, totals); });
        code_.when(step >= kFirstSteps, [&] { go_across(side, totals, outputs, index); });
      });
    });
  }

 private:
  // For each lane of the vector before a row, and of that after it: the lane that stands for it, of
  // the vector at one of the row's ends.
  void find_stand_ins() {
    code_.add(stand_ins_.store(0, Internal::make_zero(stand_ins_.type.with_lanes(2 * lanes_))));
    const Expr& reach = filter_.columns.anchor;
    code_.loop("outside", 2 * reach, [&](const Expr& i) {
      const Expr is_before = i < reach, x = i - reach + select(is_before, 0, job_.width);
      const Expr lane = code_.let(stand_in(job_.border, i64(x), job_.width) * job_.channels -
                                  select(is_before, ends_[0], ends_[1]));
      code_.loop("channel", job_.channels, [&](const Expr& channel) {
        code_.add(stand_ins_.store(lanes_ + (i - reach) * job_.channels + channel,
                                   cast(stand_ins_.type, lane + channel)));
      });
    });
  }

  Array slot(const Array& totals, int row, int which) const {
    return totals.from((3 * row + which) * lanes_);
  }

  // Of two vectors laid end to end.
  Expr picked(const Array& pair, const Expr& places) {
    return code_.let(picked_from_pair(pair.load(0, lanes_), pair.load(lanes_, lanes_), places));
  }

  void go_down(int side, const std::vector<Array>& rows, const Expr& index, const Array& totals) {
    std::vector<Exprs> cells;
    for (const Array& row : rows) {
      if (static_cast<int>(cells.size()) >= side - 1)
        code_.add(prefetch_of(row.name, row.type, index, i64(job_.pitch) * kBlockRows));
      cells.push_back(entered(code_, filter_.down, lanes_, {row.load(index, lanes_)}));
    }
    for (int y = 0; y < kBlockRows; ++y) {
      for (const int which : {0, 1})
        code_.add(slot(totals, y, which).store(0, slot(totals, y, which + 1).load(0, lanes_)));
      const Exprs total =
          total_of(code_, filter_.down, {cells.begin() + y, cells.begin() + y + side});
      code_.add(slot(totals, y, 2).store(0, total[0]));
    }
  }

  void stand_in_for_outside(const Expr& piece, const Array& totals) {
    const Expr places = code_.let(stand_ins_.load(piece * lanes_, lanes_) + lanes_);
    for (int y = 0; y < kBlockRows; ++y)
      code_.add(slot(totals, y, 2).store(0, picked(slot(totals, y, 1), places)));
  }

  void go_across(int side, const Array& totals, const std::vector<Array>& outputs,
                 const Expr& index) {
    std::vector<Exprs> sums;
    for (int y = 0; y < kBlockRows; ++y) {
      std::vector<Exprs> cells;
      for (int x = -side / 2; x <= side / 2; ++x) {
        const Expr places = cast(stand_ins_.type.with_lanes(lanes_),
                                 counting_from(x * job_.channels + (x < 0 ? lanes_ : 0), lanes_));
        const Expr column = x == 0 ? slot(totals, y, 1).load(0, lanes_)
                                   : picked(slot(totals, y, x < 0 ? 0 : 1), places);
        cells.push_back(entered(code_, filter_.across, lanes_, {column}));
      }
      sums.push_back(total_of(code_, filter_.across, cells));
    }
    for (size_t i = 0; i < job_.results.size(); ++i) {
      const Type type = job_.results[i].type;
      const auto finish = [&](const Exprs& v) { return Exprs{filter_.finish(type, v)}; };
      code_.when(job_.results[i].is_chosen, [&] {
        for (int y = 0; y < kBlockRows; ++y) {
          const Array& output = outputs[y * job_.results.size() + i];
          code_.add(output.store(index, in_each_lane(lanes_, sums[y], finish)[0]));
        }
      });
    }
  }

  Code& code_;
  const FilterJob& job_;
  const SeparableFilter& filter_;
  Type total_;  // Of a column.
  int lanes_;
  Expr length_;
  Array stand_ins_;
  Exprs ends_;  // The first element of the vector that stands before a row, and after it.
};

Exprs column_of(const FilterJob& job, const SeparableFilter& filter) {
  return sample_total(filter.down, filter.rows.length, {Internal::make_zero(job.type)});
}

}  // namespace

// AVX-512 itself has no permute of bytes.
bool has_small_squares(const FilterJob& job, const SeparableFilter& filter,
                       const StripBlocking& blocking) {
  const Exprs column = column_of(job, filter);
  return blocking.vector_bytes() == kVectorBytes && column.size() == 1 &&
         column[0].type().bits() > 8 && filter.across.enter(column)[0].type().bits() <= 32;
}

void write_small_squares(Code& code, const FilterJob& job, const SeparableFilter& filter,
                         const StripBlocking& blocking, int least_side,
                         const Code::Body& otherwise) {
  const Type total = column_of(job, filter)[0].type();
  const Expr& side = filter.rows.length;
  // A longer window costs less by levels if it has no taps, and by lines if its products are
  // halved.
  const int most_side = filter.across.tap && !filter.across.weigh ? 11 : 7,
            lanes = kVectorBytes / total.bytes();
  const Expr suits = side == filter.columns.length && side >= least_side && side <= most_side &&
                     (filter.columns.anchor + 1) * job.channels <= lanes &&
                     side == 2 * filter.columns.anchor + 1 && suits_blocks(job) &&
                     job.width * job.channels >= 3 * lanes;
  const auto in_blocks = [&] {
    Squares squares(code, job, filter, total);
    share_blocks(code, job, blocking, [&](const Expr& top) {
      for (int fixed = least_side; fixed <= most_side; fixed += 2)
        code.when(side == fixed, [&] { squares.write(top, fixed); });
    });
  };
  code.when(suits, in_blocks, otherwise);
}

}  // namespace sylvite::gen
