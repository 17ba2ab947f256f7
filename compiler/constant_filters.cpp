#include "compiler/constant_filters.h"

namespace sylvite::pipeline {

FlatRows::FlatRows(const OpCall& call, const std::string& argument, const Taps& rows)
    : width(rows.empty() ? 0 : rows[0].size()) {
  const size_t most = gen::kMaxWindowSide;
  if (width == 0 || width > most || rows.size() > most)
    call.refuse(argument + " is " + std::to_string(width) + "x" + std::to_string(rows.size()) +
                "; it must be 1x1 to 31x31");
  for (const std::vector<double>& row : rows) {
    if (row.size() != width)
      call.refuse("a row of " + argument + " has " + std::to_string(row.size()) +
                  ", and the first " + std::to_string(width));
    values.insert(values.end(), row.begin(), row.end());
  }
}

gen::Taps constant_taps(const double* taps, int count, detail::TapsForm form) {
  return [values = std::vector(taps, taps + count),
          type = gen::tap_type(form)](const Halide::Expr& index) {
    using namespace Halide::Internal;
    return make_const(type, values.at(as_const_int(simplify(index)).value_or(0)));
  };
}

std::vector<std::pair<int, int>> places_of(const detail::CellList& list) {
  std::vector<std::pair<int, int>> places(list.count);
  for (int i = 0; i < list.count; ++i) places[i] = {list.cells[i].column, list.cells[i].row};
  return places;
}

}  // namespace sylvite::pipeline
