#include "schedules/cuda/shared_windows.h"

#include "schedules/cuda/buffer_loads.h"
#include "schedules/cuda/sharers.h"
#include "schedules/cuda/window_columns.h"
#include "schedules/cuda/window_places.h"
#include "schedules/fused/kernel.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kPieceCells = 4;  // Of a window's row, which a thread loads together.
constexpr int kChainPieces = kMaxChain / kPieceCells;

Expr most_cells(const WindowAxis& axis) {
  return min(axis.window, axis.size);
}

class Builder {
 public:
  Builder(Code& code, const WindowArguments& in, int threads, std::set<std::string>& buffers)
      : code_(code),
        in_(in),
        buffers_(buffers),
        in_row_(code.let(divided_up(most_cells(in.x), kPieceCells))),
        pieces_(code.let(u32(in_row_) * u32(most_cells(in.y)) * u32(most_cells(in.z)))),
        places_(code, in, 1, 1),
        sharers_(sharers_for(threads)) {}

  // Whether a sharer has one chain, and a window's total is narrow too.
  Expr is_narrow() const {
    if (!in_.combiner.takes_divisor()) return Internal::const_true();
    return (pieces_ - 1) >> sharers_.depth() < kChainPieces &&
           f32(in_.x.window) * f32(in_.y.window) * f32(in_.z.window) < 1024;
  }

  // On a small device, the windows may be enough to fill it. They must not pass 32-bit indexes.
  Expr needs_no_sharers() const {
    return sharers_.depth() == 0 && in_.y.window <= 1024 && in_.y.size <= 1 << 30;
  }

  void write(const std::string& output, bool is_narrow) {
    const Combiner& how = in_.combiner;
    const auto take = [&](const Sharers::Part& part) {
      const Place at = places_.at(part.item);
      add_pieces(at, u32(part.sharer), part.totals, is_narrow);
      part.merge([&] {
        const Expr divisor = in_.x.divisor(at.x) * in_.y.divisor(at.y) * in_.z.divisor(at.z);
        code_.add(
            row_of(output, in_.src.type(), in_.dst_row(at.volume, at.z, at.y))
                .store(at.x * in_.channels + at.channel, in_.finish(part.totals.load(0), divisor)));
      });
    };
    sharers_.launch(
        1, is_narrow ? how.identity() : how.widen(how.identity()),
        [&](const Expr& a, const Expr& b) { return how.combine(a, b); }, take);
  }

 private:
  using Place = WindowPlaces::Place;

  // With one channel, a row's sharers read neighbouring cells, which windows that lie far apart
  // need, however many there are.
  Sharers sharers_for(int threads) const {
    const Expr items = places_.count(), has_one = in_.channels == 1;
    const Expr wanted =
        max(min(pieces_, Sharers::enough_threads(code_, in_.combiner.narrow()) / items),
            select(has_one && in_.x.stride > kPieceCells, min(u32(in_row_), kWarp), 1));
    return {code_, threads, items, wanted, has_one};
  }

  // Pieces are counted as in the largest window, and one that this window lacks is passed over.
  void add_pieces(const Place& at, const Expr& sharer, const Array& total, bool is_narrow) {
    const Combiner& how = in_.combiner;
    const Expr left = code_.let(in_.x.first(at.x)), top = code_.let(in_.y.first(at.y)),
               front = code_.let(in_.z.first(at.z));
    const Expr columns = code_.let(in_.x.count(at.x)), rows = code_.let(in_.y.count(at.y)),
               slices = code_.let(in_.z.count(at.z));
    const auto add = [&](const Expr& turn, const Array& narrow) {
      Expr rest = code_.let((u32(turn) << sharers_.depth()) + sharer);
      const Expr first = take_from(code_, rest, in_row_) * kPieceCells,
                 row = take_from(code_, rest, most_cells(in_.y));
      code_.when(first < columns && row < rows && i32(rest) < slices, [&] {
        add_piece(at.channel, left + first * in_.x.dilation, code_.let(columns - 1 - first),
                  code_.let(in_.src_row(at.volume, front + i32(rest) * in_.z.dilation,
                                        top + row * in_.y.dilation)),
                  narrow);
      });
    };
    const Expr count = code_.let(i32((pieces_ - 1 - sharer) >> sharers_.depth()) + 1);
    if (is_narrow) return code_.loop("piece", count, [&](const Expr& turn) { add(turn, total); });
    code_.loop("chain", divided_up(count, kChainPieces), [&](const Expr& chain) {
      const Array narrow = started(code_, how.identity());
      code_.loop("piece", min(count - chain * kChainPieces, kChainPieces),
                 [&](const Expr& turn) { add(chain * kChainPieces + turn, narrow); });
      code_.add(total.store(0, how.combine(total.load(0), how.widen(narrow.load(0)))));
    });
  }

  // The window has `spare` cells after the one at `x`. A repeated cell changes no extreme.
  void add_piece(const Expr& channel, const Expr& x, const Expr& spare, const Expr& src_row,
                 const Array& total) {
    const Combiner& how = in_.combiner;
    const Expr first = code_.let(x * in_.channels + channel);
    Exprs terms;
    for (int i = 0; i < kPieceCells; ++i) {
      const Expr element = i == 0 ? first : first + min(i, spare) * (in_.x.dilation * in_.channels);
      terms.push_back(held(code_, with_buffer_loads(in_.term(element, src_row), buffers_)));
    }
    for (int i = 0; i < kPieceCells; ++i) {
      const Expr term =
          how.is_max() || i == 0 ? terms[i] : select(i <= spare, terms[i], how.identity());
      code_.add(total.store(0, how.combine(total.load(0), code_.let(term))));
    }
  }

  Code& code_;
  const WindowArguments& in_;
  std::set<std::string>& buffers_;
  Expr in_row_, pieces_;  // Of the largest window. It has no fewer pieces than sharers.
  WindowPlaces places_;
  Sharers sharers_;
};

}  // namespace

Func write_shared_windows(const WindowArguments& in, int threads, const Lowering& lowering) {
  Func output = stand_in_output(in.src.type());
  Code code;
  std::set<std::string> buffers = {output.name()};
  WindowArguments undilated = in;
  undilated.x.dilation = undilated.y.dilation = undilated.z.dilation = 1;
  Builder usual(code, undilated, threads, buffers), any(code, in, threads, buffers);
  const auto narrowly = [&] {
    const auto shared = [&] { usual.write(output.name(), true); };
    if (in.combiner.narrow().is_float()) return shared();
    code.when(
        usual.needs_no_sharers(),
        [&] { launch_window_columns(code, undilated, {1, 4, 0}, threads / 2, output.name()); },
        shared);
  };
  code.when(in.x.dilation == 1 && in.y.dilation == 1 && in.z.dilation == 1 && usual.is_narrow(),
            narrowly, [&] { any.write(output.name(), false); });
  make_body(code, {buffers.begin(), buffers.end()}, lowering);
  return output;
}

}  // namespace sylvite::gen
