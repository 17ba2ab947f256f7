#pragma once

#include "core/failure.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/filter_call.h"

namespace sylvite::detail {

// For these, everything has been checked.

inline Status launch_separable(Workspace& workspace, const SeparableTaps& taps, Border border,
                               const BorderValue& value, const ImageView& src,
                               const MutableImageView& dst) {
  const FilterTable table(taps);
  FilterPass pass{taps.rows, taps.columns, border, value, table.bytes.data()};
  pass.division = taps.division;
  if (!has_taps_by_value(pass)) SYLVITE_TRY(workspace.send(pass.table, table.size));
  return launch_filter(kernels::separable(src.type(), taps.form), workspace.call(), pass, src, dst);
}

inline Status run_separable(const char* op, const SeparableTaps& taps, Border border,
                            const BorderValue& value, const ImageView& src,
                            const MutableImageView& dst, const Context& context) {
  if (src.empty()) return {};
  Workspace workspace(op, context, src.device());
  const bool sends = !has_taps_by_value({taps.rows, taps.columns});
  SYLVITE_TRY(workspace.open(0, sends ? sizeof taps.down + sizeof taps.across : 0));
  return launch_separable(workspace, taps, border, value, src, dst);
}

}  // namespace sylvite::detail
