#include "schedules/cuda/shared_windows.h"

#include "generators/pipeline/divisor.h"
#include "schedules/cuda/buffer_loads.h"
#include "schedules/cuda/sharers.h"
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
  Builder(Code& code, const WindowArguments& in)
      : code_(code),
        in_(in),
        in_row_(code.let(divided_up(most_cells(in.x), kPieceCells))),
        pieces_(code.let(u32(in_row_) * u32(most_cells(in.y)) * u32(most_cells(in.z)))) {}

  void write(const std::string& output, Type stored, int threads) {
    const Expr items = code_.let(u32(in_.volumes) * u32(in_.z.outputs) * u32(in_.y.outputs) *
                                 u32(in_.x.outputs) * u32(in_.channels));
    // With one channel, a row's sharers read neighbouring cells, however many windows there are.
    const Expr has_one = in_.channels == 1;
    const Expr wanted = max(min(2 * pieces_ - 1, Sharers::kEnoughThreads / items),
                            select(has_one, min(u32(in_row_), kWarp), 1));
    const Sharers sharers(code_, threads, items, wanted, has_one);
    const auto take = [&](const Expr& item, const Expr& sharer, const Array& total) {
      add_pieces(place_of(item), u32(sharer), sharers.depth(), total);
    };
    const auto finish = [&](const Expr& item, const Array& total) {
      const Place at = place_of(item);
      const Expr divisor =
          code_.let(in_.x.divisor(at.x) * in_.y.divisor(at.y) * in_.z.divisor(at.z));
      code_.add(row_of(output, stored, in_.dst_row(at.volume, at.z, at.y))
                    .store(at.x * in_.channels + at.channel, in_.finish(total.load(0), divisor)));
    };
    const Combiner& how = in_.combiner;
    sharers.launch(
        1, how.widen(how.identity()), take,
        [&](const Expr& a, const Expr& b) { return how.combine(a, b); }, finish);
  }

  std::set<std::string> buffers;

 private:
  struct Place {
    Expr channel, x, y, z, volume;
  };

  // The remainder. It leaves the quotient in `number`.
  Expr take_from(Expr& number, const Expr& divisor) {
    const Expr whole = std::exchange(number, code_.let(Divisor(divisor).quotient(number)));
    return code_.let(i32(whole - number * u32(divisor)));
  }

  Place place_of(Expr item) {
    return {take_from(item, in_.channels), take_from(item, in_.x.outputs),
            take_from(item, in_.y.outputs), take_from(item, in_.z.outputs), i32(item)};
  }

  // Pieces are counted as in the largest window, and one that this window lacks is passed over.
  void add_pieces(const Place& at, const Expr& sharer, const Expr& depth, const Array& total) {
    const Combiner& how = in_.combiner;
    const Expr left = code_.let(in_.x.first(at.x)), top = code_.let(in_.y.first(at.y)),
               front = code_.let(in_.z.first(at.z));
    const Expr columns = code_.let(in_.x.count(at.x)), rows = code_.let(in_.y.count(at.y)),
               slices = code_.let(in_.z.count(at.z));
    const Expr count =
        code_.let(select(sharer < pieces_, i32((pieces_ - 1 - sharer) >> depth) + 1, 0));
    code_.loop("chain", divided_up(count, kChainPieces), [&](const Expr& chain) {
      const Array narrow = started(code_, how.identity());
      code_.loop("piece", min(count - chain * kChainPieces, kChainPieces), [&](const Expr& turn) {
        Expr rest = code_.let((u32(chain * kChainPieces + turn) << depth) + sharer);
        const Expr first = take_from(rest, in_row_) * kPieceCells,
                   row = take_from(rest, most_cells(in_.y));
        code_.when(first < columns && row < rows && i32(rest) < slices, [&] {
          const Expr src_row = code_.let(in_.src_row(at.volume, front + i32(rest) * in_.z.dilation,
                                                     top + row * in_.y.dilation));
          const Expr spare = code_.let(columns - 1 - first);
          Exprs terms;
          for (int i = 0; i < kPieceCells; ++i) {
            const Expr x = left + (first + min(i, spare)) * in_.x.dilation;
            terms.push_back(
                held(code_,
                     with_buffer_loads(in_.term(x * in_.channels + at.channel, src_row), buffers)));
          }
          // A repeated cell changes no extreme.
          for (int i = 0; i < kPieceCells; ++i) {
            const Expr term =
                how.is_max() || i == 0 ? terms[i] : select(i <= spare, terms[i], how.identity());
            code_.add(narrow.store(0, how.combine(narrow.load(0), code_.let(term))));
          }
        });
      });
      code_.add(total.store(0, how.combine(total.load(0), how.widen(narrow.load(0)))));
    });
  }

  Code& code_;
  const WindowArguments& in_;
  Expr in_row_, pieces_;  // Of the largest window.
};

}  // namespace

Func write_shared_windows(const WindowArguments& in, int threads, const Lowering& lowering) {
  Func output = stand_in_output(in.src.type());
  Code code;
  Builder builder(code, in);
  builder.write(output.name(), in.src.type(), threads);
  builder.buffers.insert(output.name());
  make_body(code, {builder.buffers.begin(), builder.buffers.end()}, lowering);
  return output;
}

}  // namespace sylvite::gen
