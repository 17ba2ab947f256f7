#include "ops/extreme_call.h"

#include <algorithm>

#include "core/failure.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/pipeline_steps.h"

namespace sylvite::detail {
namespace {

// The part of a window that can reach another pixel.
WindowSide within(const WindowSide& side, int64_t extent) {
  const auto reach = [=](int pixels) {
    return static_cast<int>(std::clamp<int64_t>(extent - 1, 0, pixels));
  };
  return {reach(side.anchor) + 1 + reach(side.flipped().anchor), reach(side.anchor)};
}

// Past the caches, a second pass costs as much as reading a few more rows of each window.
bool takes_one_pass(const FilterPass& pass, const ImageView& src) {
  constexpr int64_t kMostCachedBytes = 8 << 20;
  constexpr int kMostUncachedRowsRead = 11;
  if (src.device().is_cuda())
    return pass.rows.length <= kMostRowsRead ||
           std::max(pass.rows.length, pass.columns.length) <= kMostTiledSide;
  const bool is_cached = used_row_bytes(src) * src.height() <= kMostCachedBytes;
  return pass.rows.length <= (is_cached ? kMostRowsRead : kMostUncachedRowsRead);
}

// Covers each run of four or more cells with fours, of which the last may overlap.
void join_in_fours(CellList& list) {
  const auto place = [&](int i) {
    return list.cells[i].row * 2 * kMostCellsSide + list.cells[i].column;
  };
  int joined = 0;
  for (int first = 0, end = 0; first < list.count; first = end) {
    for (end = first + 1; end < list.count && place(end) == place(end - 1) + 1;) ++end;
    const WindowCell start = list.cells[first];
    const int length = end - first, step = length < 4 ? 1 : 4;
    for (int i = 0; i < length; i += step)
      list.cells[joined++] = {start.row,
                              static_cast<uint8_t>(start.column + std::min(i, length - step)),
                              static_cast<uint8_t>(step == 4)};
  }
  list.count = joined;
}

}  // namespace

Status run_rectangle(Workspace& workspace, FilterPass pass, bool is_greatest, const ImageView& src,
                     const MutableImageView& dst) {
  const auto across = kernels::least(src.type());
  pass.flips = flips_for(src.type(), is_greatest);
  if (takes_one_pass(pass, src) || dst.width() < src.width())
    return launch_filter(across, workspace.call(), pass, src, dst);
  return launch_down_and_across(kernels::least_down(src.type()), across, workspace, pass, src, dst);
}

Status ExtremeFilter::prepare(const char* op, const ElementOptions& options, bool is_flipped,
                              const ImageView& src, const ImageView& dst) {
  CellList list;
  SYLVITE_TRY(element_cells(op, src.type(), options, is_flipped, list));
  if (options.element)
    SYLVITE_TRY(check_disjoint({op, "dst", dst}, {op, "element", *options.element}));
  if (list.count > 0) {
    if (joins_fours(size_of(src.type()))) join_in_fours(list);
    table_ = FilterTable(list, false);
    pass_ = {list.rows, list.columns, Border::constant, 0, nullptr, list.count};
    return {};
  }
  // A rectangle holds its own pixel, so to replicate the edge changes nothing.
  pass_ = {within(list.rows, src.height()), within(list.columns, src.width())};
  if (!takes_one_pass(pass_, src) && needs_image_between(src, pass_.columns))
    image_bytes_ = Workspace::bytes_like(src);
  return {};
}

Status ExtremeFilter::run(Workspace& workspace, bool is_greatest, const ImageView& src,
                          const MutableImageView& dst) const {
  if (pass_.cells == 0) return run_rectangle(workspace, pass_, is_greatest, src, dst);
  const Type type = src.type();
  FilterPass pass = pass_;
  pass.flips = flips_for(type, is_greatest);
  pass.border_value = losing_value(type, is_greatest);
  pass.table = table_.bytes.data();
  SYLVITE_TRY(workspace.send(pass.table, table_.size));
  return launch_filter(kernels::least_listed(type), workspace.call(), pass, src, dst);
}

Status run_extreme(const OpDescriptor& op, bool is_greatest, const ImageView& src,
                   const MutableImageView& dst, const ElementOptions& options,
                   const Context& context, bool is_flipped) {
  SYLVITE_TRY(check_filter(op, src, dst, context));
  ExtremeFilter filter;
  SYLVITE_TRY(filter.prepare(op.name, options, is_flipped, src, dst));
  if (src.empty()) return {};
  Workspace workspace(op.name, context, src.device());
  SYLVITE_TRY(workspace.open(filter.image_bytes(), filter.table_bytes()));
  return filter.run(workspace, is_greatest, src, dst);
}

Status extreme_of(const ImageView& src, const MutableImageView& dst, const ElementOptions& options,
                  bool is_greatest, bool is_flipped, const Context& context) {
  return run_extreme(is_greatest ? ops::dilate : ops::erode, is_greatest, src, dst, options,
                     context, is_flipped);
}

}  // namespace sylvite::detail
