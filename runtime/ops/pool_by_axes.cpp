#include "ops/pool_by_axes.h"

#include "ops/bands.h"

namespace sylvite::detail {
namespace {

// A block should stay in the first cache between its passes, unless one row of it is longer.
constexpr int64_t kUsualBlockBytes = int64_t{24} * 1024, kLeastTaskBlocks = 4;

// Some of an axis's outputs, as an axis of the cells from `first_cell` that they read.
struct Part {
  Part(const PoolAxis& whole, int64_t first_output, int64_t most_outputs) : axis(whole) {
    const int64_t start = first_output * whole.stride - whole.pad;
    first_cell = std::max<int64_t>(start, 0);
    axis.outputs = static_cast<int>(std::min(most_outputs, whole.outputs - first_output));
    const int64_t end = start + int64_t{axis.outputs - 1} * whole.stride + whole.span();
    axis.size = static_cast<int>(std::min<int64_t>(end, whole.size) - first_cell);
    axis.pad = static_cast<int>(first_cell - start);
    axis.counted_begin =
        static_cast<int>(std::max<int64_t>(whole.counted_begin, start) - first_cell);
    axis.counted_end = static_cast<int>(std::min<int64_t>(whole.counted_end, end) - first_cell);
  }

  PoolAxis axis;
  int64_t first_cell;
};

PoolAxis unpooled(int size) {
  return {size, size, 1, 1, 1, 0, 0, size};
}

}  // namespace

Status pool_by_axes(const PoolKernel& by_channels, const Call& call, const PoolCall& pooling,
                    const ImageView& from, const ImageView& to) {
  const PoolGeometry& in = pooling.in;
  const int64_t channels = in.channels, pixel = channels * pooling.element_bytes;
  const int64_t most_cells = kPoolBlockBytes / pixel;
  const int64_t columns =
      std::min<int64_t>(in.x.outputs, (most_cells - in.x.span()) / in.x.stride + 1);
  const int64_t rows = std::max<int64_t>(
      kUsualBlockBytes / (((columns - 1) * in.x.stride + in.x.span()) * pixel), 1);
  const int64_t across = (in.x.outputs - 1) / columns + 1, down = (in.y.outputs - 1) / rows + 1;

  const auto run_block = [&](const Call& own, int64_t block) {
    const int64_t plane = block / (across * down), top = block / across % down * rows,
                  left = block % across * columns;
    const Part x(in.x, left, columns), y(in.y, top, rows);
    const auto pass = [&](int pass_channels, const PoolAxis& along, const PoolAxis& downwards,
                          const ImageView& source, const ImageView& result) {
      const PoolGeometry one{in.kind, pass_channels, 1, 0, along, downwards, {}, {}};
      PoolCall described{one, pooling.element_bytes, false, false, false};
      return launch_pool(by_channels, own, described, source, result);
    };
    alignas(64) char memory[kPoolBlockBytes];
    const int length = x.axis.size * in.channels;
    const ImageView between(memory, from.type(), {length, y.axis.outputs});
    // Down the columns, a whole row is one pixel of many channels.
    SYLVITE_TRY(pass(length, unpooled(1), y.axis,
                     from.region({x.first_cell * channels, plane * in.y.size + y.first_cell, length,
                                  y.axis.size}),
                     between));
    return pass(in.channels, x.axis, unpooled(y.axis.outputs), between,
                to.region({left * channels, plane * in.y.outputs + top, x.axis.outputs * channels,
                           y.axis.outputs}));
  };
  return run_bands(call, int64_t{in.volumes} * in.z.size * down * across, kLeastTaskBlocks,
                   run_block);
}

}  // namespace sylvite::detail
