// How a thread of a pooling finishes its totals, for outputs that lie one above the other.
#pragma once

#include "generators/tiling/window_walk.h"
#include "schedules/cuda/window_places.h"
#include "schedules/cuda/words.h"

namespace sylvite::gen {

// `totals` has the lanes of each row. Most often every window has one divisor, whose reciprocal the
// host works out.
inline void store_windows(Code& code, const WindowArguments& in, const WindowPlaces::Place& at,
                          const std::string& output, const std::vector<Exprs>& totals) {
  const Type type = in.src.type();
  const Expr corner = code.let(row_of(output, type, in.dst_row(at.volume, at.z, at.y)).first +
                               (at.x * in.channels + at.channel));
  const auto divided_by = [&](const std::function<Expr(int row)>& divisor_of) {
    for (int row = 0; row < static_cast<int>(totals.size()); ++row) {
      code.when(Expr(row) == 0 || row < in.y.outputs - at.y, [&] {
        const Expr divisor = divisor_of(row);
        Exprs results;
        for (const Expr& total : totals[row]) results.push_back(in.combiner.finish(total, divisor));
        Words({output, type, corner}, static_cast<int>(results.size()))
            .below(row, Halide::cast<int64_t>(stride_of(output)))
            .store(code, results);
      });
    }
  };
  const auto alike = [&] { divided_by([&](int) { return in.window_cells(); }); };
  if (!in.combiner.takes_divisor()) return alike();
  code.when(in.has_one_divisor(), alike, [&] {
    const Expr across = code.let(in.x.divisor(at.x) * in.z.divisor(at.z));
    divided_by([&](int row) { return code.let(across * in.y.divisor(at.y + row)); });
  });
}

}  // namespace sylvite::gen
