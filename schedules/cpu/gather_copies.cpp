#include "schedules/cpu/gather_copies.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"
#include "schedules/knob.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u32;

constexpr int kPrefetchRows = 12;

// A spare channel lands on the next pixel, so a row's last has none.
void copy_row(Code& code, const Array& from, const Array& offsets, const Array& to, int channels) {
  for (int i = 0; i < kPieceColumns; ++i) {
    const Expr at = code.let(offsets.load(i));
    const int count = i + 1 < kPieceColumns ? stride_for(channels) : channels;
    const int whole = power_of_two_within(count);
    code.add(to.store(i * channels, from.load(at, whole)));
    if (whole < count) code.add(to.store(i * channels + whole, from.load(at + whole)));
  }
}

}  // namespace

Expr elements_ahead(const Array& offsets) {
  const Expr down = i64(offsets.load((kBandRows - 1) * kPieceColumns)) - offsets.load(0);
  return down * (kPrefetchRows / (kBandRows - 1));
}

// Each turn locates one piece, and copies the one before.
void copy_inside(Code& code, const Fusion& fusion, const Constants& constants,
                 const CopiedPieces& band, bool prefetches_output) {
  const Image &stage = fusion.stored.front().image, &src = stage.inputs().front();
  const int channels = stage.fixed_channels();
  const std::string buffer = fusion.buffer_of(src);
  // The clamp keeps a matrix whose rounding is wild from reading outside the source.
  const auto offset = [&](const Exprs& values) {
    const Exprs at = stage.as<Gather>()->interior->locate(values);
    const Expr x = min(u32(at[0]), u32(src.extent().width - 2));
    const Expr y = min(u32(at[1]), u32(src.extent().height - 1));
    return Exprs{i32(y * u32(stride_of(buffer)) + x * channels)};
  };
  const Array from = code.point_to(src.type(), row_of(buffer, src.type(), 0).address());
  const auto copy_piece = [&](const Array& offsets, const Expr& x) {
    prefetch_blocks(code, from, offsets, channels, elements_ahead(offsets));
    for (int row = 0; row < kBandRows; ++row) {
      const Array to = code.point_to(stage.type(), band.addresses.load(row)).from(x);
      if (prefetches_output && channels * to.type.bytes() > 1)
        code.add(prefetch_of(to.name, to.type, x, kOutputBytesAhead));
      copy_row(code, from, offsets.from(row * kPieceColumns), to, channels);
    }
  };
  const Array ring = code.allocate(Int(32), kPiecesUnderWay * kPiecePixels);
  const auto offsets_of = [&](const Expr& i) {
    return ring.from(i % kPiecesUnderWay * kPiecePixels);
  };
  constexpr int kLanes = 2 * kPieceColumns;
  code.loop("copied", band.pieces.count() + 1, [&](const Expr& turn) {
    const Expr next = code.let((band.pieces.first + turn) * kPieceColumns);
    for (int pixel = 0; pixel < kPiecePixels; pixel += kLanes) {
      const Exprs operands =
          with_coefficients(band.guides_at(next, pixel, kLanes), stage, constants);
      code.add(
          offsets_of(turn).store(pixel, together_in_each_lane(code, kLanes, operands, offset)[0]));
    }
    code.when(turn > 0,
              [&] { copy_piece(offsets_of(turn - 1), i64(next - kPieceColumns) * channels); });
  });
}

}  // namespace sylvite::gen
