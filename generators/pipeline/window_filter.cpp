#include "generators/pipeline/window_filter.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Internal::Call;
using Values = Combining::Values;

// A smaller window is not worth keeping the columns' totals for.
constexpr int kMostCellsInOneStage = 9;

int constant_in(const Expr& number) {
  return static_cast<int>(Internal::as_const_int(Internal::simplify(number)).value_or(0));
}

// A tap, for each lane of a value.
Expr factor_for(const Expr& value, const Expr& tap) {
  return value.type().is_vector() ? Internal::Broadcast::make(tap, value.type().lanes()) : tap;
}

Values weighed(Values values, const Expr& tap) {
  for (Expr& value : values) {
    const Expr factor = factor_for(value, tap);
    const Type type = factor.type();
    value = type.is_float() ? strict(cast(type, value), Call::strict_mul, factor) : value * factor;
  }
  return values;
}

// A stencil is anchored at its middle, so it may need a cell more than the filter's window.
struct Centred {
  explicit Centred(const WindowAxis& axis)
      : length(constant_in(axis.length)),
        reach(std::max(constant_in(axis.anchor), length - 1 - constant_in(axis.anchor))),
        first(reach - constant_in(axis.anchor)) {}

  int side() const { return 2 * reach + 1; }

  int length, reach, first;
};

Image window_stage(const Image& src, int width, int height, const BorderRule& border,
                   const Stencil::Formula& formula) {
  return stencil(src, {{width, height}, border, {}, formula});
}

}  // namespace

Values Combining::first(const Expr& count, const Cell& cell) const {
  const Expr index = is_symmetric ? count / 2 : 0;
  if (weigh) {
    const Values middle = cell(index);
    return weigh(middle, factor_for(middle[0], tap(index)));
  }
  return tap ? weighed(cell(index), tap(index)) : cell(index);
}

Values Combining::term(const Expr& step, const Expr& count, const Cell& cell) const {
  if (weigh) {
    const Values pair = {cell(step)[0], cell(count - 1 - step)[0]};
    return weigh(pair, factor_for(pair[0], tap(step)));
  }
  if (is_symmetric) return weighed(combined(cell(step), cell(count - 1 - step)), tap(step));
  return tap ? weighed(cell(step + 1), tap(step + 1)) : cell(step + 1);
}

Values Combining::combined(const Values& a, const Values& b) const {
  Values both;
  for (size_t i = 0; i < a.size(); ++i) {
    both.push_back(kind == least            ? min(a[i], b[i])
                   : a[i].type().is_float() ? strict(a[i], Call::strict_add, b[i])
                                            : a[i] + b[i]);
  }
  return both;
}

Values Combining::total(int count, const Cell& cell) const {
  if (of_all) {
    std::vector<Values> cells(count);
    for (int i = 0; i < count; ++i) cells[i] = cell(i);
    return of_all(cells);
  }
  Values values = first(count, cell);
  for (int step = 0; step < constant_in(steps(count)); ++step)
    values = combined(values, term(step, count, cell));
  return values;
}

Image filtered(const Image& src, const SeparableFilter& filter, const BorderRule& border,
               Type result) {
  const Centred rows(filter.rows), columns(filter.columns);
  const auto down = [=](const std::function<Expr(int row)>& cell) {
    return filter.down.total(rows.length, [&](const Expr& i) {
      return filter.down.enter({cell(rows.first + constant_in(i))});
    });
  };
  const auto across = [=](const std::function<Values(int column)>& cell) {
    return filter.finish(result, filter.across.total(columns.length, [&](const Expr& i) {
      return filter.across.enter(cell(columns.first + constant_in(i)));
    }));
  };
  // Real taps are never left out or shared, so each cell costs a product and a sum.
  const bool has_real_taps = filter.down.tap && filter.down.tap(0).type().is_float();
  if (filter.down.of_all || rows.length == 1 || columns.length == 1 ||
      (rows.length * columns.length <= kMostCellsInOneStage && !has_real_taps)) {
    return window_stage(src, columns.side(), rows.side(), border, [=](const Values& cells) {
      return across(
          [&](int x) { return down([&](int y) { return cells[y * columns.side() + x]; }); });
    });
  }
  const Image totals = window_stage(src, 1, rows.side(), border, [=](const Values& cells) {
    return down([&](int y) { return cells[y]; })[0];
  });
  BorderRule beside = border;
  for (Expr& value : beside.value) value = Internal::simplify(down([&](int) { return value; })[0]);
  return window_stage(totals, columns.side(), 1, beside, [=](const Values& cells) {
    return across([&](int x) { return Values{cells[x]}; });
  });
}

Image filtered(const Image& src, const ListedFilter& filter,
               const std::vector<std::pair<int, int>>& places, const BorderRule& border,
               Type result) {
  const Centred rows(filter.rows), columns(filter.columns);
  const Image entered =
      pointwise({src}, {[=](const Values& value) { return filter.cells.enter(value)[0]; }});
  BorderRule outside = border;
  for (Expr& value : outside.value) value = Internal::simplify(filter.cells.enter({value})[0]);
  return window_stage(entered, columns.side(), rows.side(), outside, [=](const Values& cells) {
    return filter.finish(result, filter.cells.total(constant_in(filter.count), [&](const Expr& i) {
      const auto [x, y] = places[constant_in(i)];
      return Values{cells[(rows.first + y) * columns.side() + columns.first + x]};
    }));
  });
}

}  // namespace sylvite::gen
