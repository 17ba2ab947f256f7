#include "ops/pool_by_planes.h"

#include "kernel_tables.h"
#include "ops/bands.h"

namespace sylvite::detail {
namespace {

constexpr int64_t kLeastTaskGroups = 4;

KernelFor<MovesArguments> transposer_of(Type type) {
  return kernels::move(Type::u8, Move::transposed, Bytes{static_cast<int>(size_of(type))});
}

// Both are dense.
Status launch_transpose(const Call& call, Type type, const char* from, int width, int height,
                        char* to) {
  const auto rows = [&](const char* first, int length) {
    return buffer_of(ImageView(first, Type::u8, {length * size_of(type), 1}));
  };
  return launch(transposer_of(type), call,
                {.src = rows(from, width),
                 .src_width = width,
                 .src_height = height,
                 .left = 0,
                 .top = 0,
                 .border = 0,
                 .fill = rows(from, width),
                 .width = height,
                 .height = width,
                 .starts = 1,
                 .dst = rows(to, height)});
}

}  // namespace

bool has_transposes(Type type) {
  return is_built(transposer_of(type).kernel, Device::cpu());
}

Status pool_by_planes(const PoolKernel& of_group, const Call& call, const PoolCall& pooling,
                      const ImageView& from, const ImageView& to) {
  const PoolGeometry one = as_channels(pooling);
  const int planes = one.channels, volumes = pooling.in.volumes;
  const auto cells = static_cast<int>(one.cells()), outputs = static_cast<int>(one.outputs());
  const int64_t bytes = pooling.element_bytes;
  // The first group overlaps the second, and is done before any other starts.
  const auto run_group = [&](const Call& own, int64_t group) {
    const int64_t first = group == 0 ? 0 : (volumes - 1) % planes + 1 + (group - 1) * planes;
    alignas(64) char memory[kPoolBlockBytes];
    char* const pooled = memory + cells * bytes * planes;
    SYLVITE_TRY(launch_transpose(own, from.type(), row_of(from, 0) + first * cells * bytes, cells,
                                 planes, memory));
    SYLVITE_TRY(launch_pool(
        of_group, own, pooling.with(one),
        {memory, from.type(), {one.x.size * planes, one.y.size * one.z.size}},
        {pooled, from.type(), {one.x.outputs * planes, one.y.outputs * one.z.outputs}}));
    return launch_transpose(own, from.type(), pooled, planes, outputs,
                            row_of(to, 0) + first * outputs * bytes);
  };
  return run_bands(call, (volumes - 1) / planes + 1, kLeastTaskGroups, run_group);
}

}  // namespace sylvite::detail
