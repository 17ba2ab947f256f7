// Where a thread of a pooling works.
#pragma once

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/windows.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {

// The remainder. It leaves the quotient in `number`, a u32.
inline Expr take_from(Code& code, Expr& number, const Expr& divisor) {
  const Expr whole = std::exchange(number, code.let(Divisor(divisor).quotient(number)));
  return code.let(Halide::cast<int>(whole - number * Halide::cast<uint32_t>(divisor)));
}

// Items are so many channels of so many rows of outputs, in the order of the output's memory.
class WindowPlaces {
 public:
  struct Place {
    Expr channel, x, y, z, volume;
  };

  // The channels must be a multiple of `lanes`.
  WindowPlaces(Code& code, const Windows& in, int lanes, int rows)
      : code_(code),
        in_(in),
        lanes_(lanes),
        rows_(rows),
        vectors_(code.let(in.channels / lanes)),
        groups_(code.let(divided_up(in.y.outputs, rows))) {}

  Expr count() const {
    using Halide::ConciseCasts::u32;
    return code_.let(u32(in_.volumes) * u32(in_.z.outputs) * u32(groups_) * u32(in_.x.outputs) *
                     u32(vectors_));
  }

  Place at(Expr item) const {
    return {take_from(code_, item, vectors_) * lanes_, take_from(code_, item, in_.x.outputs),
            take_from(code_, item, groups_) * rows_, take_from(code_, item, in_.z.outputs),
            Halide::cast<int>(item)};
  }

 private:
  Code& code_;
  const Windows& in_;
  int lanes_, rows_;
  Expr vectors_, groups_;
};

}  // namespace sylvite::gen
