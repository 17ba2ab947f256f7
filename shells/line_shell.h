// What the shells of `reduce` share.
#pragma once

#include "generators/ops/reduce.h"
#include "schedules/lowering/stored_type.h"
#include "shells/shell.h"

namespace sylvite::gen {

// `Derived` has `Func place(const LineStatistic&, const Lowering&)` and `Expr channel_count()`.
template <class Derived, class Inputs>
class LineShell : public Shell<Derived, Inputs> {
 public:
  Parameter<bool> extreme{"extreme", false};

  void configure() { this->in.src.set_type(this->type); }

  Halide::Func define(const Lowering& lowering) {
    auto& derived = *static_cast<Derived*>(this);
    auto& line = this->in.line;
    const Image src = loaded(this->in.src, derived.channel_count(), derived.line_arithmetic());
    const Halide::Func output =
        derived.place(extreme ? reduce_by_extreme(src, line.least, line.divisor)
                              : reduce_by_sum(src, line.divisor),
                      lowering);
    choose_stored_type(lowering, output.name(), this->type, line.stored);
    return output;
  }

  Arithmetic line_arithmetic() const { return this->arithmetic(); }
};

}  // namespace sylvite::gen
