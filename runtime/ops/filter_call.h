// The checks and the launch that the filters share.
#pragma once

#include "arguments/filter.h"
#include "ops/filter_rules.h"
#include "ops/workspace.h"

namespace sylvite::detail {

// What a kernel reads beside its source: the taps down and then across; or else the cells, and then
// their taps, if any. A tap has the type of its form.
struct FilterTable {
  FilterTable() = default;
  explicit FilterTable(const SeparableTaps& taps);
  FilterTable(const CellList& list, bool has_taps);

  alignas(8) std::array<char, size_t{12} * (kMostCells + 1)> bytes;
  size_t size = 0;  // A multiple of 4.
};

struct FilterPass {
  WindowSide rows, columns;
  Border border = Border::replicate;
  BorderValue border_value = 0;
  const void* table = nullptr;  // On the call's device, but for taps that go by value.
  int cells = 0;
  int flips = 0;
  std::array<int, 3> division = {};
  bool is_in_place = false;
};

inline bool has_taps_by_value(const FilterPass& pass) {
  return pass.cells == 0 && std::max(pass.rows.length, pass.columns.length) <= kMostTapsByValue;
}

constexpr OpDescriptor filter_op(const char* name, TypeSet results = {},
                                 std::array<Input, 3> inputs = {{{"src"}}}) {
  return {name,
          kFiveTypes,
          4,
          inputs,
          {Output::like_source, true, results},
          {choice_of<Border>("border")}};
}

// All but an op's own options.
Status check_filter(const OpDescriptor& op, const ImageView& src, const ImageView& dst,
                    const Context& context, Border border = Border::replicate,
                    const BorderValue& value = 0);

// `dst` may lack some of the last rows, and columns too if it keeps kLeastVectorRow elements.
Status launch_filter(KernelFor<FilterArguments> kernel, const Call& call, const FilterPass& pass,
                     const ImageView& src, const MutableImageView& dst);

// A high rectangle takes a pass down, and then one along the rows. That works in place, unless a
// row does not fit a line.
bool needs_image_between(const ImageView& src, const WindowSide& columns);
Status launch_down_and_across(KernelFor<FilterArguments> down, KernelFor<FilterArguments> across,
                              Workspace& workspace, const FilterPass& pass, const ImageView& src,
                              const MutableImageView& dst);

}  // namespace sylvite::detail
