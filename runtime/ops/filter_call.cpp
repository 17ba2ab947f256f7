#include "ops/filter_call.h"

#include <cstring>

#include "core/float_mode.h"
#include "core/launch.h"
#include "ops/border.h"
#include "ops/widened_rows.h"

namespace sylvite::detail {
namespace {

template <class T>
void append(FilterTable& table, T value) {
  std::memcpy(&table.bytes[table.size], &value, sizeof value);
  table.size += sizeof value;
}

void append_taps(FilterTable& table, TapsForm form, const double* taps, int count) {
  const DefaultFloatMode float_mode;
  for (int i = 0; i < count; ++i) {
    if (form == TapsForm::wide) {
      append(table, taps[i]);
    } else if (form == TapsForm::real) {
      append(table, static_cast<float>(taps[i]));
    } else {
      append(table, static_cast<int16_t>(taps[i]));
    }
  }
}

}  // namespace

FilterTable::FilterTable(const SeparableTaps& taps) {
  append_taps(*this, taps.form, taps.down.data(), taps.rows.length);
  append_taps(*this, taps.form, taps.across.data(), taps.columns.length);
  if (size % 4 != 0) append(*this, int16_t{0});
}

FilterTable::FilterTable(const CellList& list, bool has_taps) {
  for (int i = 0; i < list.count; ++i) append(*this, list.cells[i]);
  if (size % 8 != 0) append(*this, WindowCell{});
  if (has_taps) append_taps(*this, list.form, list.taps.data(), list.count);
}

Status check_filter(const OpDescriptor& op, const ImageView& src, const ImageView& dst,
                    const Context& context, Border border, const BorderValue& value) {
  const Argument from{op.name, "src", src}, to{op.name, "dst", dst};
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_source(op, from));
  SYLVITE_TRY(check_border(op.name, border, value, src));
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_same_size(to, from));
  const bool chooses_type = !op.output.types.empty();
  if (chooses_type) SYLVITE_TRY(check_output_type(op, op.name, src.type(), dst.type()));
  SYLVITE_TRY(
      check_pixels(to, (chooses_type ? dst : src).type(), static_cast<int>(src.channels())));
  SYLVITE_TRY(check_same_device(to, from));
  return check_disjoint(to, from);
}

Status launch_filter(KernelFor<FilterArguments> kernel, const Call& call, const FilterPass& pass,
                     const ImageView& src, const MutableImageView& dst) {
  if (!call.device.is_cuda() && row_elements(src) < kLeastVectorRow)
    return launch_on_widened_rows(kernel, call, pass, src, dst);
  const DefaultFloatMode float_mode;  // The border value is rounded here.
  std::array<double, 4> border_value = stored_as<double>(src.type(), pass.border_value);
  // A kernel that flips the sign takes an s16 as the u16 of the same bits.
  for (double& value : border_value)
    value += src.type() == Type::s16 && pass.flips != 0 && value < 0 ? 65536 : -0.0;
  // A step takes at most two vectors of u8, and of other types as many elements as one has bytes.
  const int64_t most_vector_bytes = row_elements(dst) / (src.type() == Type::u8 ? 2 : 1);
  return launch(kernel, call.with_vectors_within(most_vector_bytes),
                {.address = uint64_t{address_of(src)},
                 .pitch = static_cast<int>(src.row_bytes()),
                 .width = static_cast<int>(src.width()),
                 .height = static_cast<int>(src.height()),
                 .channels = static_cast<int>(src.channels()),
                 .border = static_cast<int>(pass.border),
                 .border_value = border_value,
                 .rows_length = pass.rows.length,
                 .rows_anchor = pass.rows.anchor,
                 .columns_length = pass.columns.length,
                 .columns_anchor = pass.columns.anchor,
                 .table = {pass.table,
                           has_taps_by_value(pass) ? Device::cpu() : call.device,
                           {{{0, 1, 1}, {0, 1, 1}}}},
                 .cells = pass.cells,
                 .result = static_cast<int>(dst.type()),
                 .flips = pass.flips,
                 .division = pass.division,
                 .keeps_rows_whole = pass.is_in_place,
                 .output_width = static_cast<int>(dst.width()),
                 .output_height = static_cast<int>(dst.height()),
                 .dst = buffer_of(dst)});
}

bool needs_image_between(const ImageView& src, const WindowSide& columns) {
  const int bytes = size_of(src.type());
  if (columns.length == 1) return false;
  if (!src.device().is_cuda())
    return !fits_cpu_line(src.width(), columns.length, src.channels(), bytes);
  return src.width() + columns.length - 1 > most_line_pixels(most_rectangle_side(bytes));
}

Status launch_down_and_across(KernelFor<FilterArguments> down, KernelFor<FilterArguments> across,
                              Workspace& workspace, const FilterPass& pass, const ImageView& src,
                              const MutableImageView& dst) {
  FilterPass along = pass;
  along.rows = {};
  if (pass.rows.length == 1) return launch_filter(across, workspace.call(), along, src, dst);
  along.is_in_place = !needs_image_between(src, pass.columns);
  const MutableImageView between = along.is_in_place ? dst : workspace.image_like(src);
  SYLVITE_TRY(launch_filter(down, workspace.call(), pass, src, between));
  return pass.columns.length == 1 ? Status()
                                  : launch_filter(across, workspace.call(), along, between, dst);
}

}  // namespace sylvite::detail
