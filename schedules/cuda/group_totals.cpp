#include "schedules/cuda/group_totals.h"

namespace sylvite::gen {
namespace {

using Halide::Internal::as_const_int;

class Totals {
 public:
  Totals(Code& code, int windows, const std::function<Exprs(int window)>& first)
      : values(windows), code_(code), registers_(windows) {
    for (int window = 0; window < windows; ++window) {
      for (const Expr& value : first(window))
        values[window].push_back(registers_[window].emplace_back(started(code, value)).load(0));
    }
  }

  void add(const Combining& how, int window, const Exprs& term) const {
    const Exprs next = how.combined(values[window], term);
    for (size_t i = 0; i < next.size(); ++i) code_.add(registers_[window][i].store(0, next[i]));
  }

  std::vector<Exprs> values;

 private:
  Code& code_;
  std::vector<std::vector<Array>> registers_;
};

// So many steps at a time, and then the rest one by one.
void in_turns(Code& code, const Expr& count, int together,
              const std::function<void(const Expr& first, int steps)>& take) {
  const Expr steps = code.let(count), turns = code.let(steps / together);
  code.loop("cells", turns, [&](const Expr& turn) { take(turn * together, together); });
  code.loop("cell", steps % together, [&](const Expr& i) { take(turns * together + i, 1); });
}

// The cells that the windows have loaded and that their next steps take. A step moves on by one.
class Slide {
 public:
  // The first step of the window that leads takes `line(windows - 1)`.
  Slide(Code& code, int windows, Combining::Cell line) : code_(code), line_(std::move(line)) {
    for (int i = 0; i < windows - 1; ++i) kept_.push_back(started(code, line_(i)[0]));
  }

  // From the first cell of the window that trails.
  Exprs advance(const Expr& first, int steps) const {
    const auto count = static_cast<int>(kept_.size());
    Exprs cells(count + steps);
    for (int i = 0; i < count + steps; ++i)
      cells[i] = started(code_, i < count ? kept_[i].load(0) : line_(first + i)[0]).load(0);
    for (int i = 0; i < count; ++i) code_.add(kept_[i].store(0, cells[steps + i]));
    return cells;
  }

 private:
  Code& code_;
  Combining::Cell line_;
  std::vector<Array> kept_;
};

}  // namespace

std::vector<Exprs> totals_apart(Code& code, const Combining& how, const Expr& length, int windows,
                                const WindowCells& cells) {
  const std::optional<int64_t> fixed = as_const_int(length);
  const auto of = [&](int window) {
    return [&cells, window](const Expr& i) { return cells(window, i); };
  };
  const Totals totals(code, windows, [&](int window) {
    return fixed ? how.total(static_cast<int>(*fixed), of(window)) : how.first(length, of(window));
  });
  if (fixed) return totals.values;
  code.loop("cell", how.steps(length), [&](const Expr& step) {
    for (int window = 0; window < windows; ++window)
      totals.add(how, window, how.term(step, length, of(window)));
  });
  return totals.values;
}

// A symmetric step takes a cell from each end, so a second slide comes back from the far one.
std::vector<Exprs> sliding_totals(Code& code, const Combining& how, const Expr& length, int windows,
                                  const Combining::Cell& line) {
  const auto cells = [&](int window, const Expr& i) { return line(window + i); };
  if (is_const(length)) return totals_apart(code, how, length, windows, cells);
  const Totals totals(code, windows, [&](int window) {
    return how.first(length, [&](const Expr& i) { return cells(window, i); });
  });
  const Slide near(code, windows,
                   [&](const Expr& i) { return line(how.is_symmetric ? i : i + 1); });
  std::optional<Slide> far;
  if (how.is_symmetric)
    far.emplace(code, windows, [&](const Expr& i) { return line(length + (windows - 2) - i); });
  in_turns(code, how.steps(length), 4, [&](const Expr& first, int steps) {
    const Exprs ahead = near.advance(first, steps),
                back = far ? far->advance(first, steps) : Exprs();
    for (int step = 0; step < steps; ++step) {
      for (int window = 0; window < windows; ++window) {
        const Expr own = first + step, mirrored = length - 1 - own;
        const auto cell = [&](const Expr& index) {
          const bool is_far = far && Halide::Internal::equal(index, mirrored);
          return Exprs{is_far ? back[windows - 1 - window + step] : ahead[window + step]};
        };
        totals.add(how, window, how.term(own, length, cell));
      }
    }
  });
  return totals.values;
}

}  // namespace sylvite::gen
