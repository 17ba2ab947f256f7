// The stages of a filter whose taps or cells are constants.
#pragma once

#include "compiler/op_call.h"
#include "generators/ops/filters.h"
#include "ops/filter_rules.h"

namespace sylvite::pipeline {

// Rows of constants, one after another.
struct FlatRows {
  FlatRows(const OpCall& call, const std::string& argument, const Taps& rows);

  ImageView view() const { return image(values.data(), {width, values.size() / width}); }

  std::vector<double> values;
  size_t width;
};

inline gen::FilterWindow window_of(const detail::WindowSide& rows,
                                   const detail::WindowSide& columns) {
  return {{rows.length, rows.anchor}, {columns.length, columns.anchor}};
}

gen::Taps constant_taps(const double* taps, int count, detail::TapsForm form);
// The filter of these taps, for a source of this type.
gen::SeparableFilter constant_filter(const detail::SeparableTaps& taps, Type source,
                                     const gen::Arithmetic& machine);
std::vector<std::pair<int, int>> places_of(const detail::CellList& list);

}  // namespace sylvite::pipeline
