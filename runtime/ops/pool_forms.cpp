#include "ops/pool_forms.h"

#include <algorithm>

#include "core/checks.h"
#include "kernel_tables.h"

namespace sylvite::detail {
namespace {

using Form = PoolForm;
constexpr int kForms = 13;

constexpr int kMaxChain = 128;         // Terms in one f32 sum.
constexpr int kMaxNarrowCells = 1023;  // Terms in one i32 sum.
constexpr int kMaxTileSpan = 1024;     // Elements under one window's row, or in a flat plane.
constexpr int kMaxReach = 1 << 30;     // Leaves room for the indexes that forms overshoot by.
constexpr int kWideStepBytes = 512;    // Of channels, in a step under AVX-512. Fewer would repeat.
constexpr int kLineBytes = 64;
constexpr int kWarp = 32;

// Whether narrow totals hold a window, and indexes stay in 32 bits.
bool can_share_work(const PoolGeometry& in) {
  const int64_t column = int64_t{in.y.window} * in.z.window;
  const int64_t row = (int64_t{in.x.outputs} * in.x.stride + in.x.span()) * in.channels;
  if (row > kMaxReach || in.y.size > kMaxReach) return false;
  return in.kind == PoolKind::max ||
         (column + in.x.window <= kMaxChain && column * in.x.window <= kMaxNarrowCells);
}

bool is_undilated(const PoolGeometry& in) {
  return in.x.dilation == 1 && in.y.dilation == 1 && in.z.dilation == 1;
}

bool has_small_window(const PoolGeometry& in) {
  return is_undilated(in) && in.x.window <= 3 && (in.y.window == 2 || in.y.window == 3) &&
         in.y.stride <= 2 && in.z.window <= kMaxChain / 3 - 1 && can_share_work(in);
}

// Whether windows are these, down and along, within one slice.
bool has_squares(const PoolGeometry& in, int window, int stride, int pad) {
  const auto is = [](const PoolAxis& axis, int cells, int step, int before) {
    return axis.window == cells && axis.stride == step && axis.pad == before;
  };
  return is(in.x, window, stride, pad) && is(in.y, window, stride, pad) && is(in.z, 1, 1, 0);
}

// Smaller planes are better laid end to end in a tile.
bool has_pairs(const PoolGeometry& in) {
  const auto is_small = [](const PoolAxis& axis) { return axis.window == 2 || axis.window == 3; };
  return in.channels == 1 && in.x.stride == 2 && in.x.size >= 16 && in.y.outputs >= 8 &&
         is_small(in.x) && is_small(in.y) && is_undilated(in) && can_share_work(in);
}

bool is_whole_plane(const PoolGeometry& in) {
  const auto is_whole = [](const PoolAxis& axis) {
    return axis.outputs == 1 && axis.pad == 0 && axis.window == axis.size;
  };
  return is_whole(in.x) && is_whole(in.y) && is_whole(in.z) && in.y.size == 1 && in.z.size == 1;
}

bool is_flat(const PoolGeometry& in, const ImageView& src, const ImageView& dst) {
  const auto keeps_size = [](const PoolAxis& axis, int window) {
    return axis.window == window && axis.stride == 1 && axis.pad == window / 2 &&
           axis.outputs == axis.size;
  };
  return is_undilated(in) && keeps_size(in.x, 3) && keeps_size(in.y, 3) && keeps_size(in.z, 1) &&
         in.channels <= 16 && row_elements(src) * in.y.size <= kMaxTileSpan && is_dense(src) &&
         is_dense(dst);
}

Form form_on_cuda(const PoolGeometry& in, const ImageView& src, const ImageView& dst) {
  if (!has_small_window(in)) {
    const bool is_wide =
        in.channels == 1 && in.x.dilation == 1 && std::min(in.x.window, in.x.size) >= kWarp;
    return is_wide ? Form::span : Form::each;
  }
  const uintptr_t starts = address_of(src) | address_of(dst) | src.row_bytes() | dst.row_bytes();
  if (in.channels % 4 == 0 && starts % static_cast<uintptr_t>(4 * size_of(src.type())) == 0) {
    return in.y.stride == 1 ? Form::pixels1 : Form::pixels2;
  }
  return in.y.stride == 1 ? Form::single1 : Form::single2;
}

// `least_lanes` is that of a 16-byte vector.
Form form_on_cpu(const PoolGeometry& in, const ImageView& src, const ImageView& dst,
                 int least_lanes) {
  const bool fills_vector = in.channels >= least_lanes;
  const bool fits_tile = can_share_work(in) && in.x.span() * in.channels <= kMaxTileSpan;
  if (in.channels < 4 * least_lanes && is_flat(in, src, dst)) return Form::flat;
  if (in.channels < 2 * least_lanes && fits_tile && is_undilated(in) && in.x.stride == 1 &&
      in.x.outputs > 1) {
    return Form::rows1;
  }
  if (fills_vector && has_small_window(in)) return in.y.stride == 1 ? Form::pixels1 : Form::pixels2;
  if (fills_vector) return Form::channels;
  const bool is_wide =
      in.channels == 1 && in.x.dilation == 1 && std::min(in.x.window, in.x.size) >= least_lanes;
  if (is_wide && is_whole_plane(in)) return Form::plane;
  if (has_pairs(in)) return Form::pairs;
  if (is_wide && (!fits_tile || in.x.outputs == 1 || in.x.stride >= 32)) return Form::span;
  if (!fits_tile) return Form::each;
  return in.channels == 1 && in.x.stride == 2 && is_undilated(in) ? Form::rows2 : Form::rows;
}

// One that stands in for the form's own on these windows, or null.
const Kernel* special_kernel(const PoolGeometry& in, Form form, Type type) {
  if (in.kind == PoolKind::l2) return nullptr;
  const auto kind = static_cast<int>(in.kind);
  if (form == Form::pairs && in.z.window > 1) return &tables::pool_deep_pairs.find(type, kind);
  if (form == Form::pixels2 && in.z.window > 1 && in.channels >= kLineBytes / size_of(type))
    return &tables::pool_deep_pixels.find(type, kind);
  if (form == Form::pixels1 && has_squares(in, 3, 1, 1))
    return &tables::pool_same_3x3.find(type, kind);
  if (form != Form::pixels2 || in.kind != PoolKind::max) return nullptr;
  if (has_squares(in, 2, 2, 0)) return &tables::pool_max_2x2.find(type, 0);
  if (has_squares(in, 3, 2, 0)) return &tables::pool_max_3x3.find(type, 0);
  return nullptr;
}

}  // namespace

PoolChoice choose_form(const PoolGeometry& geometry, const ImageView& src, const ImageView& dst,
                       Isa max_isa) {
  const int lane_bytes = geometry.kind == PoolKind::max ? size_of(src.type()) : 4;
  const Form form = src.device().is_cuda() ? form_on_cuda(geometry, src, dst)
                                           : form_on_cpu(geometry, src, dst, 16 / lane_bytes);
  const int variant = static_cast<int>(geometry.kind) * kForms + static_cast<int>(form);
  if (form > Form::each && form <= Form::pairs) {
    const int64_t lanes = geometry.channels == 1 ? geometry.x.size : geometry.channels;
    max_isa = widest_within(max_isa, lanes * lane_bytes);
    if (form == Form::channels && lanes * lane_bytes < kWideStepBytes)
      max_isa = widest_within(max_isa, 32);
  }
  const Kernel* special = special_kernel(geometry, form, src.type());
  if (special != nullptr && is_built(*special, src.device())) return {*special, max_isa, form};
  return {tables::pool.find(src.type(), variant), max_isa, form};
}

}  // namespace sylvite::detail
