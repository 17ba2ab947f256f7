#include "schedules/fused/memory_reads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u32;

Array source_row(const Fusion& fusion, const Image& stage, const Expr& y) {
  const Image& src = stage.inputs().front();
  return row_of(fusion.buffer_of(src), src.type(), y);
}

}  // namespace

Exprs with_coefficients(Exprs guides, const Image& stage, const Constants& constants) {
  for (const Expr& number : stage.as<Gather>()->coefficients) guides.push_back(constants(number));
  return guides;
}

Exprs cells_along(Code& code, const Gather& kind, const Expr& start, const Expr& extent) {
  const Expr first = code.let(start);
  Exprs cells;
  for (int i = 0; i < kind.side; ++i) {
    const Expr next = u32(first) + i;
    cells.push_back(code.let(
        kind.stand_in ? branch(next < u32(extent), i32(next), kind.stand_in(i64(first) + i, extent))
                      : select(extent == 0, -1, first + min(extent - 1, i))));
  }
  return cells;
}

GatheredPixel gather_one(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& located) {
  const Gather& kind = *stage.as<Gather>();
  const Extent& size = stage.inputs().front().extent();
  const int channels = stage.fixed_channels();
  const Exprs columns = cells_along(code, kind, located[0], size.width);
  GatheredPixel found;
  for (size_t i = 2; i < located.size(); ++i) found.located.push_back(code.let(located[i]));
  for (const Expr& y : cells_along(code, kind, located[1], size.height)) {
    for (const Expr& x : columns) {
      const Expr is_border = code.let((x | y) < 0);
      const Array cell = source_row(fusion, stage, y).from(x * channels);
      Exprs& pixel = found.block.emplace_back();
      for (int channel = 0; channel < channels; ++channel) {
        pixel.push_back(
            code.let(branch(is_border, constants(kind.border[channel]), cell.load(channel))));
      }
    }
  }
  return found;
}

Expr has_usual_size(const Fusion& fusion, const Image& stage) {
  const Gather& kind = *stage.as<Gather>();
  const Extent& size = stage.inputs().front().extent();
  return min(size.width, size.height) >= std::max(kind.side, 2) &&
         max(size.width, size.height) <= kind.most_usual_side &&
         source_row(fusion, stage, size.height).first <= INT32_MAX;
}

Array binned_row(const Fusion& fusion, const Image& stage, const Expr& y, int which) {
  return source_row(fusion, stage, min(2 * y + which, stage.inputs().front().extent().height - 1));
}

Array subsampled_row(const Fusion& fusion, const Image& stage, const Expr& y) {
  return source_row(fusion, stage, stage.as<Subsampled>()->shares_rows ? y / 2 : y);
}

Exprs pixel_at(const Fusion& fusion, const Image& stage, const Expr& x, const Expr& y) {
  const int channels = stage.fixed_channels();
  Exprs pixel;
  for (int channel = 0; channel < channels; ++channel) {
    if (const auto* kind = stage.as<Subsampled>()) {
      pixel.push_back(
          subsampled_row(fusion, stage, y)
              .load(x / 2 * kind->step + kind->first + channel * kind->step / channels));
      continue;
    }
    Expr sum = cast(stage.type(), 0);
    for (int cell = 0; cell < 4; ++cell) {
      const Expr column = min(2 * x + cell % 2, stage.inputs().front().extent().width - 1);
      sum += binned_row(fusion, stage, y, cell / 2).load(column * channels + channel);
    }
    pixel.push_back(sum);
  }
  return pixel;
}

}  // namespace sylvite::gen
