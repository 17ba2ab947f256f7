#include "schedules/cuda/window_columns.h"

#include "schedules/cuda/threads.h"
#include "schedules/cuda/window_stores.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/aligned_loads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kPieceCells = 4;  // Of a long row, which a thread loads together.

class Column {
 public:
  Column(Code& code, const WindowArguments& in, const WindowColumn& shape,
         const WindowPlaces::Place& at, std::string output)
      : code_(code),
        in_(in),
        how_(in.combiner),
        shape_(shape),
        is_flat_(shape.stride > 0 && Internal::is_const_one(in.z.window)),
        at_(at),
        src_{in.src.as<Loaded>()->buffer.name(), in.src.type()},
        output_(std::move(output)),
        stride_(held(code, stride_of(src_.name))),
        top_(code.let(in.y.start(at.y))),
        left_(code.let(in.x.first(at.x) * in.channels + at.channel)),
        columns_(code.let(in.x.count(at.x))) {}

  void write() {
    if (shape_.stride == 0) return write_long();
    code_.when(
        max(in_.x.window, in_.y.window) == 2, [&] { write_small(2); }, [&] { write_small(3); });
  }

 private:
  // A total for each lane of so many rows.
  std::vector<Array> registers(int rows) const {
    std::vector<Array> all;
    for (int row = 0; row < rows; ++row) {
      all.push_back(code_.allocate(how_.narrow(), shape_.lanes));
      for (int i = 0; i < shape_.lanes; ++i) code_.add(all.back().store(i, how_.identity()));
    }
    return all;
  }

  // The body gets the first row of each of the windows' slices.
  void for_each_slice(const Code::LoopBody& body) const {
    const Expr front = code_.let(in_.src_row(at_.volume, in_.z.first(at_.z), 0));
    if (is_flat_) return body(front);
    code_.loop("slice", in_.z.count(at_.z),
               [&](const Expr& deep) { body(code_.let(front + deep * in_.y.size)); });
  }

  // So many cells of a row, from one of the window's own. Those past `spare` more count for
  // nothing.
  struct Piece {
    Exprs offsets;
    Expr spare;
  };

  Piece piece_of(const Expr& first, int cells, const Expr& spare) const {
    Piece piece{{}, spare};
    for (int i = 0; i < cells; ++i) {
      const Expr cell = i == 0 || !spare.defined() ? Expr(i) : min(i, spare);
      piece.offsets.push_back(code_.let(i64(left_ + (first + cell) * in_.channels)));
    }
    return piece;
  }

  // A repeated cell changes no extreme.
  void add(const Array& totals, const Expr& src_row, const Piece& piece) const {
    std::vector<Exprs> terms(shape_.lanes);
    for (size_t i = 0; i < piece.offsets.size(); ++i) {
      const Exprs cells = Words(src_.from(piece.offsets[i]), shape_.lanes)
                              .below(i64(src_row), i64(stride_))
                              .load(code_);
      const bool counts = how_.is_max() || i == 0 || !piece.spare.defined();
      for (int lane = 0; lane < shape_.lanes; ++lane) {
        const Expr term = code_.let(how_.term(cells[lane]));
        terms[lane].push_back(
            counts ? term : select(static_cast<int>(i) <= piece.spare, term, how_.identity()));
      }
    }
    for (int lane = 0; lane < shape_.lanes; ++lane) {
      Expr total = is_flat_ ? Expr() : totals.load(lane);
      for (const Expr& term : terms[lane])
        total = code_.let(total.defined() ? how_.combine(total, term) : term);
      code_.add(totals.store(lane, total));
    }
  }

  // A row outside repeats one of the window's own, which a sum then leaves out.
  void write_small(int side) const {
    const int last_top = shape_.stride * (shape_.rows - 1);
    const std::vector<Array> rows = registers(last_top + side);
    const Piece piece = piece_of(0, side, code_.let(columns_ - 1));
    const Expr last = code_.let(min(top_ + last_top + in_.y.window, in_.y.size) - 1);
    for_each_slice([&](const Expr& slice) {
      for (int row = 0; row < last_top + side; ++row) {
        const Expr y = min(top_ + row, last);
        add(rows[row], slice + (row < side - 1 ? max(y, 0) : y), piece);
      }
    });
    const auto of_row = [&](int row, int lane) {
      const Expr total = rows[row].load(lane);
      return how_.is_max() ? total
                           : select(u32(top_ + row) < u32(in_.y.size), total, how_.identity());
    };
    store([&](int output, int lane) {
      const int first = shape_.stride * output;
      const Expr two = code_.let(how_.combine(of_row(first, lane), of_row(first + 1, lane)));
      return side == 2 ? two
                       : select(in_.y.window == 3, how_.combine(two, of_row(first + 2, lane)), two);
    });
  }

  void write_long() const {
    const std::vector<Array> totals = registers(shape_.rows);
    const Expr pieces = code_.let(columns_ / kPieceCells), rest = code_.let(columns_ % kPieceCells);
    const Piece last = piece_of(pieces * kPieceCells, kPieceCells - 1, code_.let(rest - 1));
    const Expr first = code_.let(max(top_, 0));
    const Expr end = min(top_ + (shape_.rows - 1) * in_.y.stride + in_.y.window, in_.y.size);
    for_each_slice([&](const Expr& slice) {
      code_.loop("row", end - first, [&](const Expr& turn) {
        const Expr y = code_.let(first + turn);
        const Array row = registers(1).front();
        code_.loop("piece", pieces, [&](const Expr& i) {
          add(row, slice + y, piece_of(i * kPieceCells, kPieceCells, {}));
        });
        code_.when(rest > 0, [&] { add(row, slice + y, last); });
        for (int output = 0; output < shape_.rows; ++output) {
          const Expr is_own = u32(y - top_ - output * in_.y.stride) < u32(in_.y.window);
          for (int lane = 0; lane < shape_.lanes; ++lane) {
            const Expr total = totals[output].load(lane);
            code_.add(totals[output].store(
                lane, select(is_own, how_.combine(total, row.load(lane)), total)));
          }
        }
      });
    });
    store([&](int output, int lane) { return totals[output].load(lane); });
  }

  void store(const std::function<Expr(int output, int lane)>& total_of) const {
    std::vector<Exprs> totals(shape_.rows);
    for (int i = 0; i < shape_.rows * shape_.lanes; ++i)
      totals[i / shape_.lanes].push_back(held(code_, total_of(i / shape_.lanes, i % shape_.lanes)));
    store_windows(code_, in_, at_, output_, totals);
  }

  Code& code_;
  const WindowArguments& in_;
  const Combiner& how_;
  WindowColumn shape_;
  bool is_flat_;  // Whether the windows are small, and known to have one slice.
  WindowPlaces::Place at_;
  Array src_;
  std::string output_;
  Expr stride_;  // In a register, or the host would widen it, and each product would take 64 bits.
  Expr top_;     // The first window's first row, which may be outside.
  Expr left_, columns_;  // The element of a row's first real cell, and how many there are.
};

}  // namespace

void launch_window_columns(Code& code, const WindowArguments& in, const WindowColumn& shape,
                           int threads, const std::string& output) {
  const auto launch = [&](const WindowArguments& windows, int rows) {
    const WindowPlaces places(code, windows, shape.lanes, rows);
    const Expr items = places.count();
    launch_blocks(code, i32((items - 1) / threads + 1), threads, 0, [&](const Launched& own) {
      const Expr before = code.let(u32(own.block) * threads);
      code.when(u32(own.thread) < items - before, [&] {
        const WindowPlaces::Place at = places.at(code.let(before + u32(own.thread)));
        Column(code, windows, {shape.lanes, rows, shape.stride}, at, output).write();
      });
    });
  };
  const auto as_given = [&] { launch(in, shape.rows); };
  if (shape.stride == 0)
    return code.when(in.y.stride < in.y.window && in.y.outputs > 1, as_given,
                     [&] { launch(in, 1); });
  // The commonest windows have a launch of their own, which has no loop.
  WindowArguments flat = in;
  flat.y.window = 3;
  flat.z = {1, 1, 1, 1, 1, 0, 0, 1};
  code.when(
      in.y.window == 3 && in.z.window == 1 && in.z.size == 1 && in.z.pad == 0,
      [&] { launch(flat, shape.rows); }, as_given);
}

Func write_window_columns(const WindowArguments& in, const WindowColumn& shape, int threads,
                          const Lowering& lowering) {
  Func output = stand_in_output(in.src.type());
  const std::vector<std::string> buffers = {in.src.as<Loaded>()->buffer.name(), output.name()};
  Code code;
  code.keep_to_scalars();
  launch_window_columns(code, in, shape, threads, output.name());
  make_body(code, buffers, lowering);
  split_aligned_vectors(lowering.where_it_applies(), {buffers.begin(), buffers.end()});
  return output;
}

}  // namespace sylvite::gen
