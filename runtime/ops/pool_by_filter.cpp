#include "ops/pool_by_filter.h"

#include "ops/box_call.h"
#include "ops/extreme_call.h"

namespace sylvite::detail {
namespace {

MutableImageView plane_of(const ImageView& storage, int64_t index, int width, int height,
                          int channels) {
  const ImageView rows = storage.region({0, index * height, storage.width(), height});
  return {const_cast<void*>(rows.data()), rows.type(), {width, height, channels, rows.row_bytes()}};
}

}  // namespace

bool has_filter_kernels(const TensorView& src) {
  return kFourTypes.has(src.type()) &&
         is_built(kernels::least(src.type(), Lanes::vectors).kernel, src.device());
}

Status pool_by_filter(const char* op, const PoolGeometry& in, const TensorView& src,
                      const TensorView& dst, const Context& context) {
  const bool is_max = in.kind == PoolKind::max;
  // Every window holds a real element, so to replicate the edge changes no maximum.
  const FilterPass pass{{in.y.window, in.y.pad},
                        {in.x.window, in.x.pad},
                        is_max ? Border::replicate : Border::constant,
                        in.zero_point};
  Workspace workspace(op, context, src.device());  // These calls take none of its memory.
  for (int64_t plane = 0; plane < int64_t{in.volumes} * in.z.size; ++plane) {
    const ImageView from = plane_of(src.storage(), plane, in.x.size, in.y.size, in.channels);
    const MutableImageView to =
        plane_of(dst.storage(), plane, in.x.outputs, in.y.outputs, in.channels);
    SYLVITE_TRY(is_max ? run_rectangle(workspace, pass, true, from, to)
                       : run_box(workspace, pass, from, to));
  }
  return {};
}

}  // namespace sylvite::detail
