#include "ops/pool_by_filter.h"

#include "core/launch.h"
#include "ops/box_call.h"
#include "ops/extreme_call.h"
#include "paths/pixel.h"

namespace sylvite::detail {
namespace {

MutableImageView plane_of(const ImageView& storage, int64_t index, int width, int height,
                          int channels) {
  const ImageView rows = storage.region({0, index * height, storage.width(), height});
  return {const_cast<void*>(rows.data()),
          rows.type(),
          {width, height, channels, rows.row_bytes(), rows.device()}};
}

Status run_binning(const Call& call, const ImageView& src, const MutableImageView& dst) {
  return launch(kernels::binning(src.type(), pixel_with(src.channels())),
                call.with_vectors_within(dst.width() * size_of(dst.type())),
                {.src = buffer_of(src),
                 .width = static_cast<int>(dst.width()),
                 .height = static_cast<int>(dst.height()),
                 .dst = buffer_of(dst)});
}

}  // namespace

bool has_kernels(PoolFilter filter, const TensorView& src, int channels) {
  if (filter == PoolFilter::binning)
    return is_built(kernels::binning(src.type(), pixel_with(channels)).kernel, src.device());
  return kFourTypes.has(src.type()) && is_built(kernels::least(src.type()).kernel, src.device());
}

Status pool_by_filter(const char* op, PoolFilter filter, const PoolGeometry& in,
                      const TensorView& src, const TensorView& dst, const Context& context) {
  const bool is_extreme = filter == PoolFilter::dilation;
  // Every window holds a real element, so to replicate the edge changes no extreme.
  const FilterPass pass{{in.y.window, in.y.pad},
                        {in.x.window, in.x.pad},
                        is_extreme ? Border::replicate : Border::constant,
                        in.zero_point};
  Workspace workspace(op, context, src.device());  // These calls take none of its memory.
  for (int64_t plane = 0; plane < int64_t{in.volumes} * in.z.size; ++plane) {
    const ImageView from = plane_of(src.storage(), plane, in.x.size, in.y.size, in.channels);
    const MutableImageView to =
        plane_of(dst.storage(), plane, in.x.outputs, in.y.outputs, in.channels);
    SYLVITE_TRY(filter == PoolFilter::binning ? run_binning(workspace.call(), from, to)
                : is_extreme ? run_rectangle(workspace, pass, in.kind == PoolKind::max, from, to)
                             : run_box(workspace, pass, from, to, BoxRounding::half_away));
  }
  return {};
}

}  // namespace sylvite::detail
