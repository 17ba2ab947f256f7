#include "schedules/cuda/moves_schedule.h"

#include "generators/pipeline/stand_in.h"
#include "schedules/cuda/threads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 128;

// The two buffers, as pieces of one size.
struct Pieces {
  Type type;
  int in_pixel;

  Array row(const std::string& buffer, const Expr& y) const {
    return {buffer, type, i64(y) * i64(stride_of(buffer) / type.bytes())};
  }
  // Its start has a name, so that neighbouring pieces share an address.
  Array from(Code& code, const std::string& buffer, const Expr& y, const Expr& index) const {
    return {buffer, type, held(code, row(buffer, y).first + index)};
  }
};

void by_widest_pieces(Code& code, const Move& move,
                      const std::function<void(const Pieces&)>& body) {
  const int pixel = move.pixel_bytes, widest = std::min(pixel & -pixel, 8);
  const auto by = [&](int bytes) { return [&, bytes] { body({UInt(8 * bytes), pixel / bytes}); }; };
  if (widest == 1) return by(1)();
  code.when((move.starts & (widest - 1)) == 0, by(widest), by(1));
}

// Gives a thread's pieces of a row of the output, from its y.
using Column = std::function<std::function<Expr(int)>(const Expr& y)>;

// `column_at` is given a pixel's x, and which piece of it. A thread takes one piece of each of its
// rows, or a whole pixel of three. All of its loads come first, which a guard on a store would
// undo, so it repeats the last row in place of those that the image lacks.
void by_columns(Code& code, const Move& move, const Pieces& pieces, int rows,
                const std::function<Column(const Expr& x, const Expr& piece)>& column_at) {
  const int together = pieces.in_pixel == 3 ? 3 : 1;
  const Expr length = code.let(move.width * (pieces.in_pixel / together)),
             across = code.let(divided_up(length, kThreads));
  launch_blocks(
      code, across * divided_up(move.height, rows), kThreads, 0, [&](const Launched& own) {
        const std::pair<Expr, Expr> place = split(code, own.block, across);
        const Expr top = code.let(place.first * rows), left = code.let(place.second * kThreads);
        code.when(own.thread < length - left, [&] {
          const Expr index = code.let(left + own.thread), last = code.let(move.height - 1 - top);
          const auto [x, piece] = split(code, index, pieces.in_pixel / together);
          const Column column = column_at(x, piece);
          std::vector<Exprs> values(rows);
          for (int row = 0; row < rows; ++row) {
            const std::function<Expr(int)> in_row = column(code.let(top + min(row, last)));
            for (int i = 0; i < together; ++i) values[row].push_back(held(code, in_row(i)));
          }
          for (int row = 0; row < rows; ++row) {
            const Array to = pieces.from(code, move.dst, top + min(row, last), index * together);
            for (int i = 0; i < together; ++i) code.add(to.store(i, values[row][i]));
          }
        });
      });
}

}  // namespace

void MovesSchedule::write_padded(Code& code, const Move& move, const Margins& margins,
                                 const Target&) const {
  by_widest_pieces(code, move, [&](const Pieces& pieces) {
    Exprs fills;  // The host loads them, and they become arguments of the launch.
    for (int i = 0; i < pieces.in_pixel; ++i) {
      Expr fill = cast(pieces.type, 0);
      for (int byte = 0; byte < pieces.type.bytes(); ++byte)
        fill = fill | cast(pieces.type, margins.value.load(i * pieces.type.bytes() + byte))
                          << (8 * byte);
      fills.push_back(code.let(fill));
    }
    const auto inside = [&](const Expr& index, const Expr& extent) {
      return code.let(
          branch(u32(index) < u32(extent), index, stand_in(margins.border, i64(index), extent)));
    };
    by_columns(code, move, pieces, thread_rows_, [&](const Expr& x, const Expr& piece) -> Column {
      const Expr column = inside(x - margins.left, move.src_width);
      return [&, column, piece,
              index = code.let(max(column, 0) * pieces.in_pixel + piece)](const Expr& y) {
        const Expr row = inside(y - margins.top, move.src_height);
        return [&, column, piece, row,
                source = pieces.from(code, move.src, max(row, 0), index)](int i) {
          return select((column | row) < 0, mux(piece + i, fills), code.let(source.load(i)));
        };
      };
    });
  });
}

void MovesSchedule::write_reversed(Code& code, const Move& move, const Target&) const {
  by_widest_pieces(code, move, [&](const Pieces& pieces) {
    by_columns(code, move, pieces, thread_rows_, [&](const Expr& x, const Expr& piece) -> Column {
      return [&, index = code.let((move.width - 1 - x) * pieces.in_pixel + piece)](const Expr& y) {
        return [source = pieces.from(code, move.src, y, index)](int i) { return source.load(i); };
      };
    });
  });
}

// A tile's lines are an odd number of words long, so a column of it lies in different banks.
void MovesSchedule::write_transposed(Code& code, const Move& move, const Target&) {
  constexpr int kSide = kWarp, kWarps = kThreads / kWarp;
  by_widest_pieces(code, move, [&](const Pieces& pieces) {
    const int pitch = kSide * pieces.in_pixel + std::max(4 / pieces.type.bytes(), 1);
    const Expr across = code.let(divided_up(move.width, kSide));
    launch_blocks(
        code, across * divided_up(move.height, kSide), kThreads,
        kSide * pitch * pieces.type.bytes(), [&](const Launched& own) {
          const std::pair<Expr, Expr> place = split(code, own.block, across);
          const Expr top = code.let(place.first * kSide), left = code.let(place.second * kSide);
          const Expr columns = code.let(move.width - left), rows = code.let(move.height - top);
          const Array tile{own.shared, pieces.type};
          const auto for_each = [&](const Expr& pixels, const Expr& lines, const auto& body) {
            code.loop("round", pieces.in_pixel, [&](const Expr& round) {
              const Expr index = code.let(round * kWarp + lane_of(own.thread));
              code.when(index < min(pixels, kSide) * pieces.in_pixel, [&] {
                for (int i = 0; i < kSide; i += kWarps) {
                  const Expr line = warp_of(own.thread) + i;
                  code.when(line < lines, [&] { body(line, index); });
                }
              });
            });
          };
          for_each(rows, columns, [&](const Expr& line, const Expr& index) {
            code.add(
                tile.store(line * pitch + index,
                           pieces.row(move.src, left + line).load(top * pieces.in_pixel + index)));
          });
          wait_for_block(code);
          for_each(columns, rows, [&](const Expr& line, const Expr& index) {
            const auto [x, piece] = split(code, index, pieces.in_pixel);
            code.add(pieces.row(move.dst, top + line)
                         .store(left * pieces.in_pixel + index,
                                tile.load(x * pitch + line * pieces.in_pixel + piece)));
          });
        });
  });
}

}  // namespace sylvite::gen
