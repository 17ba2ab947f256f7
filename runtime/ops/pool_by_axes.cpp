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

// One launch of the walk by channels, in a plane.
struct Pass {
  const PoolKernel& by_channels;
  const PoolCall& whole;

  Status operator()(const Call& call, int channels, const PoolAxis& along, const PoolAxis& down,
                    const ImageView& from, const ImageView& to) const {
    const PoolGeometry one{whole.in.kind, channels, 1, 0, along, down, {}, {}};
    return launch_pool(by_channels, call, {one, whole.element_bytes, false, false, false}, from,
                       to);
  }
};

// Down the columns, a block's whole row is one pixel of many channels.
Status pool_planes(const Pass& pass, const Call& call, const ImageView& from, const ImageView& to) {
  const PoolGeometry& in = pass.whole.in;
  const int64_t channels = in.channels, pixel = channels * pass.whole.element_bytes;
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
    alignas(64) char memory[kPoolBlockBytes];
    const int length = x.axis.size * in.channels;
    const ImageView between(memory, from.type(), {length, y.axis.outputs});
    SYLVITE_TRY(pass(own, length, unpooled(1), y.axis,
                     from.region({x.first_cell * channels, plane * in.y.size + y.first_cell, length,
                                  y.axis.size}),
                     between));
    return pass(own, in.channels, x.axis, unpooled(y.axis.outputs), between,
                to.region({left * channels, plane * in.y.outputs + top, x.axis.outputs * channels,
                           y.axis.outputs}));
  };
  return run_bands(call, int64_t{in.volumes} * in.z.size * down * across, kLeastTaskBlocks,
                   run_block);
}

// The first pass takes each dense slice as one row, whose pixels are the slice's rows.
Status pool_volumes(const Pass& pass, const Call& call, const ImageView& from,
                    const ImageView& to) {
  const PoolGeometry& in = pass.whole.in;
  const int length = in.x.size * in.channels;
  const int64_t row_bytes = int64_t{length} * pass.whole.element_bytes;
  const int64_t rows = std::max<int64_t>(kUsualBlockBytes / row_bytes, 1);
  const int64_t down = (in.y.outputs - 1) / rows + 1;
  const ImageView slices(from.data(), from.type(),
                         {int64_t{length} * in.y.size, int64_t{in.volumes} * in.z.size});

  const auto run_block = [&](const Call& own, int64_t block) {
    const int64_t slice = block / down, top = block % down * rows;
    const Part y(in.y, top, rows), z(in.z, slice % in.z.outputs, 1);
    alignas(64) char memory[kPoolBlockBytes];
    SYLVITE_TRY(
        pass(own, length, y.axis, z.axis,
             slices.region({y.first_cell * length, slice / in.z.outputs * in.z.size + z.first_cell,
                            int64_t{y.axis.size} * length, z.axis.size}),
             {memory, from.type(), {length * y.axis.outputs, 1}}));
    return pass(own, in.channels, in.x, unpooled(y.axis.outputs),
                {memory, from.type(), {length, y.axis.outputs}},
                to.region({0, slice * in.y.outputs + top, int64_t{in.x.outputs} * in.channels,
                           y.axis.outputs}));
  };
  return run_bands(call, int64_t{in.volumes} * in.z.outputs * down, kLeastTaskBlocks, run_block);
}

}  // namespace

Status pool_by_axes(const PoolKernel& by_channels, const Call& call, const PoolCall& pooling,
                    const ImageView& from, const ImageView& to) {
  const auto run = pooling.in.has_planes() ? pool_planes : pool_volumes;
  return run({by_channels, pooling}, call, from, to);
}

}  // namespace sylvite::detail
