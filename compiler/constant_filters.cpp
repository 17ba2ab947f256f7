#include "compiler/constant_filters.h"

#include <numeric>

namespace sylvite::pipeline {
namespace {

gen::Taps taps_of_type(gen::Type type, const double* taps, int count, int factor = 1) {
  return [=, values = std::vector(taps, taps + count)](const Halide::Expr& index) {
    using namespace Halide::Internal;
    return make_const(type, factor * values.at(as_const_int(simplify(index)).value_or(0)));
  };
}

// If an odd number of taps are symmetric and share 1 out in whole halves, quarters and so on up to
// sixteenths: in how many parts. Otherwise 0.
int parts_of_blur(const double* taps, int count) {
  const double* end = taps + count;
  if (count % 2 == 0 || std::accumulate(taps, end, 0.0) != 1 ||
      !std::equal(taps, end, std::make_reverse_iterator(end)))
    return 0;
  for (int parts = 1; parts <= 16; parts *= 2) {
    const auto is_whole = [=](double tap) { return tap >= 0 && std::fmod(tap * parts, 1) == 0; };
    if (std::all_of(taps, end, is_whole)) return parts;
  }
  return 0;
}

}  // namespace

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
  return taps_of_type(gen::tap_type(form), taps, count);
}

gen::SeparableFilter constant_filter(const detail::SeparableTaps& taps, Type source,
                                     const gen::Arithmetic& machine) {
  const gen::FilterWindow window = window_of(taps.rows, taps.columns);
  const double *down = taps.down.data(), *across = taps.across.data();
  const int rows = taps.rows.length, columns = taps.columns.length;
  const int down_parts = parts_of_blur(down, rows), across_parts = parts_of_blur(across, columns);
  if (size_of(source) == 2 && taps.form == detail::TapsForm::real &&
      down_parts * across_parts > 0) {
    return gen::weighted_exactly(window, taps_of_type(Halide::Int(32), down, rows, down_parts),
                                 taps_of_type(Halide::Int(32), across, columns, across_parts),
                                 down_parts * across_parts);
  }
  const auto constant = [&](int i) {
    return Halide::Internal::make_const(Halide::UInt(16), taps.division[i]);
  };
  return gen::weighted(window, taps.form, constant_taps(down, rows, taps.form),
                       constant_taps(across, columns, taps.form),
                       {constant(0), constant(1), constant(2)}, machine);
}

std::vector<std::pair<int, int>> places_of(const detail::CellList& list) {
  std::vector<std::pair<int, int>> places(list.count);
  for (int i = 0; i < list.count; ++i) places[i] = {list.cells[i].column, list.cells[i].row};
  return places;
}

}  // namespace sylvite::pipeline
