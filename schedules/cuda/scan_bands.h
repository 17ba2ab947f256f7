// An integral on CUDA, cut into bands of rows: what its launches share.
#pragma once

#include "generators/pipeline/values.h"
#include "schedules/cuda/buffer_loads.h"
#include "schedules/cuda/threads.h"
#include "schedules/nests/scan_nest.h"

namespace sylvite::gen {

class ScanBands {
 public:
  ScanBands(Code& code, const ScanArguments& in, Type sum, const std::string& output)
      : sum(sum),
        width(in.terms.extent().row_length),
        height(in.terms.extent().height),
        rows(code.let(in.band_rows - 1)),
        count(code.let(divided_up(height, rows))),
        buffers{output},
        in_(in),
        output_(output) {}

  Expr zero() const { return Halide::Internal::make_zero(sum); }
  Expr term(const Expr& x, const Expr& y) {
    return cast(sum, with_buffer_loads(value_at(in_.terms, x, y), buffers));
  }
  // Until row y's results are stored there: the sums of the columns above that row.
  Array above(const Expr& y) const { return row_of(output_, sum, y + 1).from(1); }
  // The border is at -1.
  Stmt result(const Expr& x, const Expr& y, const Expr& total) const {
    return row_of(output_, in_.result, y + 1).store(x + 1, cast(in_.result, total));
  }

  const Type sum;
  const Expr width, height;
  const Expr rows;  // Of a band: a multiple of 8.
  const Expr count;
  std::set<std::string> buffers;

 private:
  const ScanArguments& in_;
  std::string output_;
};

inline void add_to(Code& code, const Array& total, const Expr& value) {
  code.add(total.store(0, total.load(0) + value));
}

// The sum of this lane's value and those of the lanes before it.
inline Expr scanned_in_warp(Code& code, Expr value, const Expr& lane) {
  const Expr zero = Halide::Internal::make_zero(value.type());
  for (int apart = 1; apart < kWarp; apart *= 2)
    value = held(code, value + select(lane >= apart, shuffled(code, "up", value, apart), zero));
  return value;
}

}  // namespace sylvite::gen
