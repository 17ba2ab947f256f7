#include "schedules/cuda/tile_moves.h"

#include "schedules/cuda/threads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kMostRows = 12;  // That a thread loads before it stores any.

// A thread takes a piece of so many elements, in each of a few rows.
void move_pieces(Code& code, const TileThread& thread, const TileMove& move, int count,
                 bool is_aligned) {
  const SharedTile& tile = move.tile;
  const Box& box = move.box;
  const Type type = UInt(tile.kept.stage.type().bits());
  const int channels = tile.kept.stage.fixed_channels(), across = tile.width * channels / count;
  const int height = thread.shape.height + 2 * tile.kept.margin.y;
  const int rows = std::min((height - 1) / std::max(thread.threads / across, 1) + 1, kMostRows);
  const auto move_rows = [&](const Expr& element, const Expr& first, int together) {
    const Array far = row_of(move.buffer, type, thread.corner.y + first);
    const Array near = tile.at(move.copy, 0, first).from(element);
    const Words in_buffer(far.from(thread.corner.x * channels + element), count, is_aligned);
    const Words in_tile({near.name, type, near.first}, count);
    const auto row_in = [&](bool is_buffer, int row) {
      return is_buffer ? in_buffer.below(row, cast<int64_t>(stride_of(move.buffer)))
                       : in_tile.below(row, tile.width * channels);
    };
    std::vector<Exprs> pieces(together);
    for (int row = 0; row < together; ++row) pieces[row] = row_in(move.is_input, row).load(code);
    for (int row = 0; row < together; ++row) row_in(!move.is_input, row).store(code, pieces[row]);
  };
  const auto move_cell = [&](const Expr& along, const Expr& down) {
    const Expr element = along - tile.pad * channels, top = code.let(box.top + down);
    const auto one_by_one = [&] {
      code.loop("row", box.bottom - top, [&](const Expr& i) { move_rows(element, top + i, 1); });
    };
    code.when(element >= box.left * channels && element < box.right * channels, [&] {
      code.when(box.bottom - top >= rows, [&] { move_rows(element, top, rows); }, one_by_one);
    });
  };
  thread.for_each_cell(code, across, (height - 1) / rows + 1, count, rows, move_cell);
}

}  // namespace

void TileThread::for_each_cell(Code& code, int across, int down, int width, int height,
                               const AtPlace& body) const {
  share(code, u32(across * down), u32(number), u32(threads), [&](const Expr& cell) {
    body(code.let(i32(cell % across)) * width, code.let(i32(cell / across) * height));
  });
}

void move_tile(Code& code, const TileThread& thread, const TileMove& move) {
  const Image& image = move.tile.kept.stage;
  const int bytes = image.type().bytes(), wide = step_alignment(image, thread.shape.pixels) / bytes;
  code.when(
      move.is_aligned, [&] { move_pieces(code, thread, move, wide, true); },
      [&] { move_pieces(code, thread, move, std::max(4 / bytes, 1), false); });
}

}  // namespace sylvite::gen
