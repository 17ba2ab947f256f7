#include "generators/ops/filters.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Values = Combining::Values;

// Makes a float's bits order as it does, and is its own inverse.
Expr mirrored(const Expr& bits) {
  return bits ^ ((bits >> (bits.type().bits() - 1)) & bits.type().max());
}

// NaNs lie at both ends of that order. Adding their number wraps those at the top round to the
// bottom.
Expr nans_of_one_sign(int bits) {
  return bits == 32 ? Expr(uint32_t{0x7fffff}) : Expr((uint64_t{1} << 52) - 1);
}

Expr to_key(const Expr& value, const Expr& flips) {
  const Type bits = UInt(value.type().bits());
  if (!value.type().is_float()) return reinterpret(bits, value) ^ cast(bits, flips);
  return bits_of(reinterpret(bits, mirrored(bits_of(value)) ^ cast(Int(bits.bits()), flips)) +
                 nans_of_one_sign(bits.bits()));
}

Finish from_key(const Expr& flips) {
  return [=](Type type, const Values& key) {
    const Type bits = UInt(type.bits());
    if (!type.is_float()) return reinterpret(type, key[0] ^ cast(bits, flips));
    const Expr flipped = bits_of(reinterpret(bits, key[0]) - nans_of_one_sign(type.bits()));
    return reinterpret(type, mirrored(flipped ^ cast(flipped.type(), flips)));
  };
}

Combining least_key(const Expr& flips) {
  return {Combining::least, [=](const Values& v) { return Values{to_key(v[0], flips)}; }};
}

Combining least_value() {
  return {Combining::least, [](const Values& values) { return values; }};
}

// Batcher's merge of two sorted lists. What a caller does not use of it is never worked out.
Values merged(const Values& a, const Values& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  if (a.size() + b.size() == 2) return {min(a[0], b[0]), max(a[0], b[0])};
  const auto alternate = [](const Values& list, size_t first) {
    Values some;
    for (size_t i = first; i < list.size(); i += 2) some.push_back(list[i]);
    return some;
  };
  const Values even = merged(alternate(a, 0), alternate(b, 0));
  const Values odd = merged(alternate(a, 1), alternate(b, 1));
  Values all = {even[0]};
  for (size_t i = 0; i < odd.size() || i + 1 < even.size(); ++i) {
    const bool has_both = i < odd.size() && i + 1 < even.size();
    if (!has_both) all.push_back(i < odd.size() ? odd[i] : even[i + 1]);
    if (has_both) all.insert(all.end(), {min(odd[i], even[i + 1]), max(odd[i], even[i + 1])});
  }
  return all;
}

Values sorted(const std::vector<Values>& lists) {
  if (lists.size() == 1) return lists[0];
  const auto middle = lists.begin() + static_cast<ptrdiff_t>(lists.size() / 2);
  return merged(sorted({lists.begin(), middle}), sorted({middle, lists.end()}));
}

// Once the sorted columns' rows are sorted too, a value has so many others known to lie on each
// side of it that only those near the antidiagonal can be the median.
Values median_of_columns(const std::vector<Values>& columns) {
  const auto side = static_cast<int>(columns.size()), half = side * side / 2;
  std::vector<Values> candidates;
  Expr least;
  int below = 0;
  for (int y = 0; y < side; ++y) {
    std::vector<Values> cells(side);
    for (int x = 0; x < side; ++x) cells[x] = {columns[x][y]};
    const Values row = sorted(cells);
    if (y == 0) least = row[0];
    candidates.emplace_back();
    for (int x = 0; x < side; ++x) {
      const bool is_below = (side - x) * (side - y) > half + 1;
      below += is_below ? 1 : 0;
      if (!is_below && (x + 1) * (y + 1) <= half + 1) candidates.back().push_back(row[x]);
    }
  }
  const Expr median = sorted(candidates)[half - below];
  if (median.type().is_uint()) return {median};  // Only a float's key is signed.
  const Type key = median.type().element_of();
  const Expr least_number =
      Internal::simplify(key.min() + 2 * cast(key, nans_of_one_sign(key.bits())));
  return {select(least < least_number, least, median)};
}

}  // namespace

SeparableFilter least_of(const FilterWindow& window, const Expr& flips) {
  return {window.rows, window.columns, least_key(flips), least_value(), from_key(flips)};
}

ListedFilter least_of(const FilterWindow& window, const Expr& count, const Expr& flips) {
  return {window.rows, window.columns, count, least_key(flips), from_key(flips)};
}

SeparableFilter median_of(int side, const Expr& flips) {
  SeparableFilter filter;
  filter.rows = filter.columns = {side, side / 2};
  filter.down = least_key(flips);
  filter.down.of_all = sorted;
  filter.across = least_value();
  filter.across.of_all = median_of_columns;
  filter.finish = from_key(flips);
  return filter;
}

}  // namespace sylvite::gen
